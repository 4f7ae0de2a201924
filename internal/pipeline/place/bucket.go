package place

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

const (
	s3Scheme = "s3://"
	// An upload holds one part in memory, and S3 takes 10,000 of them.
	partBytes = 32 << 20
)

type bucket struct {
	client       *minio.Client
	name, prefix string
}

// newBucket takes its keys from the variables alone, and never from a file or a machine's metadata service.
func newBucket(address string) (Place, error) {
	name, prefix, _ := strings.Cut(address, "/")
	if err := s3utils.CheckValidBucketName(name); err != nil {
		return nil, fmt.Errorf("%s%s: %w", s3Scheme, address, err)
	}
	key, secret := os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")
	if key == "" || secret == "" {
		return nil, fmt.Errorf("%s%s needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", s3Scheme, address)
	}
	endpoint, err := url.Parse(cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || strings.Trim(endpoint.Path, "/") != "" {
		return nil, errors.New("AWS_ENDPOINT_URL must be an address with no path, such as https://s3.example")
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(key, secret, os.Getenv("AWS_SESSION_TOKEN")),
		Secure: endpoint.Scheme == "https",
		Region: cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
	})
	if err != nil {
		return nil, fmt.Errorf("AWS_ENDPOINT_URL: %w", err)
	}
	return bucket{client, name, strings.Trim(prefix, "/")}, nil
}

func (b bucket) String() string { return s3Scheme + path.Join(b.name, b.prefix) }

func (b bucket) key(name string) string { return path.Join(b.prefix, name) }

func (b bucket) Put(ctx context.Context, name string, contents io.Reader, size int64) error {
	_, err := b.client.PutObject(ctx, b.name, b.key(name), contents, size, minio.PutObjectOptions{PartSize: partBytes, SendContentMd5: true})
	return err
}

func (b bucket) Open(ctx context.Context, name string) (File, int64, error) {
	info, err := b.client.StatObject(ctx, b.name, b.key(name), minio.StatObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, 0, fmt.Errorf("open %s/%s: %w", b, name, err)
	}
	opened, err := b.client.GetObject(ctx, b.name, b.key(name), minio.GetObjectOptions{})
	return &object{Object: opened}, info.Size, err
}

// object serves adjacent reads from one download. The library's ReadAt sends a request for each.
type object struct {
	*minio.Object
	offset int64
}

func (o *object) ReadAt(into []byte, offset int64) (int, error) {
	if offset != o.offset {
		if _, err := o.Seek(offset, io.SeekStart); err != nil {
			return 0, err
		}
	}
	count, err := io.ReadFull(o.Object, into)
	o.offset = offset + int64(count)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return count, err
}

func (b bucket) List(ctx context.Context, folder string) (names []string, _ error) {
	prefix := strings.TrimPrefix(b.key(folder)+"/", "/")
	for found := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: prefix}) {
		if found.Err != nil {
			return nil, found.Err
		}
		if !strings.HasSuffix(found.Key, "/") {
			names = append(names, strings.TrimPrefix(found.Key, prefix))
		}
	}
	slices.Sort(names)
	// The library ends a listing in silence when ctx ends.
	return names, ctx.Err()
}

func (b bucket) Delete(ctx context.Context, name string) error {
	return b.client.RemoveObject(ctx, b.name, b.key(name), minio.RemoveObjectOptions{})
}
