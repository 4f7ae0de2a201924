//go:build system && unix

package storage_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/projectorrole"
	"hellapagos/internal/ops/storage"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/place"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/ports"
)

// startS3 runs SeaweedFS on loopback with the bucket "backups", and sets the AWS_* variables to it.
func startS3(t *testing.T) {
	dir, secret := apptest.DataFolder(t), rand.Text()
	config := filepath.Join(dir, "s3.json")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil,
		`{"identities": [{"name": "site", "credentials": [{"accessKey": "site", "secretKey": %q}], "actions": ["Admin"]}]}`, secret), 0o600))
	args := []string{
		"server", "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.raftHashicorp", "-master.electionTimeout=1s",
		"-master.volumeSizeLimitMB=128", "-volume.max=20", "-volume.minFreeSpace=0", "-filer.localSocket=" + filepath.Join(dir, "filer.sock"),
		"-s3", "-s3.config=" + config, "-s3.port.iceberg=0", "-s3.localSocket=" + filepath.Join(dir, "s3.sock"),
	}
	addresses := map[string]string{}
	for _, part := range []string{"master", "volume", "filer", "s3"} {
		for _, flag := range []string{part + ".port", part + ".port.grpc"} {
			address, err := ports.Reserve()
			require.NoError(t, err)
			_, port, _ := net.SplitHostPort(address)
			// A killed SeaweedFS leaves these behind.
			t.Cleanup(func() { _ = os.Remove("/tmp/seaweedfs-" + part + "-grpc-" + port + ".sock") })
			args, addresses[flag] = append(args, "-"+flag+"="+port), address
		}
	}
	weed, logs := exec.CommandContext(t.Context(), "weed", args...), &apptest.Logs{}
	weed.Dir, weed.Stdout, weed.Stderr = dir, logs, logs
	// One volume is enough, and is made sooner than seven.
	weed.Env = []string{"WEED_MASTER_VOLUME_GROWTH_COPY_1=1"}
	require.NoError(t, weed.Start())
	t.Cleanup(func() {
		_ = weed.Wait()
		if t.Failed() {
			t.Log("SeaweedFS's log:\n" + logs.String())
		}
	})
	client, err := minio.New(addresses["s3.port"], &minio.Options{Creds: credentials.NewStaticV4("site", secret, ""), MaxRetries: 1})
	require.NoError(t, err)
	apptest.Until(t, "the bucket is made", func() bool { return client.MakeBucket(t.Context(), "backups", minio.MakeBucketOptions{}) == nil })
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://" + addresses["s3.port"], "AWS_ENDPOINT_URL_S3": "", "AWS_REGION": "", "AWS_DEFAULT_REGION": "",
		"AWS_ACCESS_KEY_ID": "site", "AWS_SECRET_ACCESS_KEY": secret, "AWS_SESSION_TOKEN": "",
	} {
		require.NoError(t, os.Setenv(name, value))
	}
}

// SeaweedFS takes only one write in its first 15 s, so this runs beside the other tests. None of them reads AWS_*.
func TestASiteComesBackFromItsBucketAlone(t *testing.T) {
	t.Parallel()
	startS3(t)
	const address = "s3://backups/island club"
	bucket, err := place.At(address)
	require.NoError(t, err)
	list := func(folder string) []string {
		names, err := bucket.List(t.Context(), folder)
		require.NoError(t, err)
		return names
	}
	site := apptest.Start(t)
	kept, erased, banned := site.SignUp("Ana"), site.SignUp("Bo"), site.SignUp("Cy")
	// This makes the backup larger than one part of an upload.
	noise := make([]byte, 1_000_000)
	for key := range 35 {
		_, _ = rand.Read(noise)
		require.NoError(t, vault.NewBucket(site.Bus, "noise").Put(t.Context(), fmt.Sprint("k", key), noise, 0))
	}
	id, err := storage.SiteID(t.Context(), site.Bus)
	require.NoError(t, err)
	expired := "hellapagos-20200101T000000Z-" + id + ".zip"
	require.NoError(t, bucket.Put(t.Context(), expired, strings.NewReader("old"), 3))
	apptest.Until(t, "SeaweedFS takes a second write", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		return bucket.Put(ctx, "probes/write", strings.NewReader("up"), 2) == nil
	})

	site.Flags.BackupFlags = projectorrole.BackupFlags{BackupTo: address, BackupEvery: time.Hour, BackupKeep: time.Hour}
	site.Restart()
	apptest.Until(t, "a new backup has replaced the expired one", func() bool { return list("")[0] != expired })
	erased.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	site.Moderate(sanction.Ban, banned)
	apptest.Until(t, "both are listed, beside the marker", func() bool { return len(list("revocations/"+id)) == 3 })
	require.NoError(t, site.Stop())

	site.Flags.Data = apptest.DataFolder(t)
	restore := &operator.Restore{File: address + "/missing.zip", Installation: folder(site.Flags.Data)}
	require.ErrorContains(t, restore.Run(t.Context(), quiet), "missing.zip")
	restore.File = address + "/" + list("")[0]
	require.NoError(t, restore.Run(t.Context(), quiet))
	site.Restart()
	kept.Get("/v1/me").OK()
	erased.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	banned.Get("/v1/me").Refused(http.StatusForbidden, protocol.Banned)

	require.NoError(t, os.Setenv("AWS_SECRET_ACCESS_KEY", "wrong"))
	restore.Data = filepath.Join(t.TempDir(), "untouched")
	require.ErrorContains(t, restore.Run(t.Context(), quiet), "signature")
	assert.NoDirExists(t, restore.Data)
}
