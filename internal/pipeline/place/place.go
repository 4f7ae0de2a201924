// Package place keeps files outside the installation: in a folder, or under a prefix of an S3 bucket.
package place

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// Place holds files. Their names are relative to it, with slashes.
type Place interface {
	fmt.Stringer
	// Put stores a file, which appears only once it is whole. size is -1 if it is not known.
	Put(ctx context.Context, name string, contents io.Reader, size int64) error
	// Open gives fs.ErrNotExist for a missing file.
	Open(ctx context.Context, name string) (file File, size int64, err error)
	// List gives the sorted names of the files directly in a folder, which is "" for the top. A missing folder has none.
	List(ctx context.Context, folder string) ([]string, error)
	Delete(ctx context.Context, name string) error
}

// File is read by one goroutine at a time.
type File interface {
	io.ReaderAt
	io.Closer
}

// At takes a folder or s3://bucket/prefix. It reaches neither yet.
func At(address string) (Place, error) {
	if path, ok := strings.CutPrefix(address, s3Scheme); ok {
		return newBucket(path)
	}
	if strings.Contains(address, "://") || strings.HasPrefix(strings.ToLower(address), "s3:") {
		return nil, fmt.Errorf("%q is neither a folder nor s3://bucket/prefix", address)
	}
	return Folder(address), nil
}

// Holding splits a file's address into its place and its name there.
func Holding(file string) (_ Place, name string, err error) {
	address, name := filepath.Dir(file), filepath.Base(file)
	if strings.Contains(file, "://") {
		slash := strings.LastIndex(file, "/")
		address, name = file[:slash+1], file[slash+1:]
	}
	holder, err := At(address)
	return holder, name, err
}

// Read gives a small file's contents.
func Read(ctx context.Context, from Place, name string) ([]byte, error) {
	file, size, err := from.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file, size)
}

// ReadAll gives the contents of a file that is open.
func ReadAll(file File, size int64) ([]byte, error) {
	contents := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(file, 0, size), contents)
	return contents, err
}

// Write is a Put of a small file.
func Write(ctx context.Context, to Place, name string, contents []byte) error {
	return to.Put(ctx, name, bytes.NewReader(contents), int64(len(contents)))
}
