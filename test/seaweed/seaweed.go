//go:build unix

// Package seaweed runs SeaweedFS on loopback, as the S3 service of the tests.
package seaweed

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/test/ports"
)

// Bucket is the one that a Server has.
const Bucket = "site"

const startTimeout = 2 * time.Minute

// Server is one process with every part of SeaweedFS.
type Server struct {
	// Address is where it speaks S3.
	Address string

	dir     string
	sockets []string
	command *exec.Cmd
	client  *minio.Client
}

// Start sets this process's AWS_* variables to a new server, so a test program starts only one. Call Await before using it.
func Start() (_ *Server, err error) {
	s, secret := &Server{}, rand.Text()
	if s.dir, err = os.MkdirTemp("", "seaweed"); err != nil {
		return nil, err
	}
	config := filepath.Join(s.dir, "s3.json")
	args := []string{
		"server", "-dir=" + s.dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.raftHashicorp", "-master.electionTimeout=1s",
		"-master.volumeSizeLimitMB=128", "-volume.max=20", "-volume.minFreeSpace=0", "-filer.localSocket=" + filepath.Join(s.dir, "filer.sock"),
		"-s3", "-s3.config=" + config, "-s3.port.iceberg=0", "-s3.localSocket=" + filepath.Join(s.dir, "s3.sock"),
	}
	for _, part := range []string{"master", "volume", "filer", "s3"} {
		for _, flag := range []string{part + ".port.grpc", part + ".port"} {
			if s.Address, err = ports.Reserve(); err != nil {
				return nil, err
			}
			_, port, _ := net.SplitHostPort(s.Address)
			// A killed SeaweedFS leaves these behind.
			s.sockets = append(s.sockets, "/tmp/seaweedfs-"+part+"-grpc-"+port+".sock")
			args = append(args, "-"+flag+"="+port)
		}
	}
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s.command = exec.Command("weed", args...)
	s.command.Dir, s.command.Stdout, s.command.Stderr = s.dir, log, log
	// One volume is enough, and is made sooner than seven.
	s.command.Env = []string{"WEED_MASTER_VOLUME_GROWTH_COPY_1=1"}
	s.client, err = minio.New(s.Address, &minio.Options{Creds: credentials.NewStaticV4("site", secret, ""), MaxRetries: 1})
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://" + s.Address, "AWS_ENDPOINT_URL_S3": "", "AWS_REGION": "", "AWS_DEFAULT_REGION": "",
		"AWS_ACCESS_KEY_ID": "site", "AWS_SECRET_ACCESS_KEY": secret, "AWS_SESSION_TOKEN": "",
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	identities := fmt.Appendf(nil, `{"identities": [{"name": "site", "credentials": [{"accessKey": "site", "secretKey": %q}], "actions": ["Admin"]}]}`, secret)
	if err = errors.Join(err, os.WriteFile(config, identities, 0o600)); err != nil {
		return nil, err
	}
	return s, s.command.Start()
}

// Await returns once the bucket takes writes. SeaweedFS takes only one in its first 15 s.
func (s *Server) Await(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for writes := 0; writes < 2; {
		attempt, cancel := context.WithTimeout(ctx, time.Second)
		_ = s.client.MakeBucket(attempt, Bucket, minio.MakeBucketOptions{})
		_, err := s.client.PutObject(attempt, Bucket, "probe", strings.NewReader("up"), 2, minio.PutObjectOptions{})
		cancel()
		if err == nil {
			writes++
		} else if !bus.Pause(ctx, 200*time.Millisecond) {
			log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
			return fmt.Errorf("SeaweedFS takes no write: %w. Its log:\n%s", err, log)
		}
	}
	return nil
}

// Close kills the server, and removes its files.
func (s *Server) Close() {
	_ = s.command.Process.Kill()
	_ = s.command.Wait()
	for _, path := range append(s.sockets, s.dir) {
		_ = os.RemoveAll(path)
	}
}
