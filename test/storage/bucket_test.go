//go:build system && unix

package storage_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
	"hellapagos/test/seaweed"
)

// SeaweedFS is slow to start, so this runs beside the other tests. None of them reads AWS_*.
func TestASiteComesBackFromItsBucketAlone(t *testing.T) {
	t.Parallel()
	s3, err := seaweed.Start()
	require.NoError(t, err)
	t.Cleanup(s3.Close)
	const address = "s3://" + seaweed.Bucket + "/island club"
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
	require.NoError(t, s3.Await(t.Context()))
	require.NoError(t, bucket.Put(t.Context(), expired, strings.NewReader("old"), 3))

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
