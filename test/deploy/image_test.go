//go:build system

package deploy_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestImageServesAGameWithoutRoot(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	storage := []string{"--storage-driver", "vfs", "--root", filepath.Join(dir, "root"), "--runroot", filepath.Join(dir, "run")}
	buildah := func(args ...string) string {
		return strings.TrimSpace(run(t, "buildah", slices.Concat(storage, args)...))
	}
	// No base image can be pulled, so `make rootfs`, run here, stands in for the stage that runs it in golang's.
	buildah("build", "--isolation", "chroot", "--pull-never", "--build-context", "build="+rootfs,
		"-f", repository+"/deploy/Dockerfile", "-t", "hellapagos", t.TempDir())

	var image struct {
		OCIv1 struct {
			Config struct{ Entrypoint, Cmd []string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(buildah("inspect", "--type", "image", "hellapagos")), &image))
	container := buildah("from", "--pull-never", "hellapagos")
	inside := []string{"run", "--isolation", "chroot", container, "--"}
	for _, role := range roles {
		assert.Contains(t, buildah(append(inside, role, "--help")...), "--nats")
	}

	host := newHost()
	for _, word := range slices.Concat(image.OCIv1.Config.Entrypoint, image.OCIv1.Config.Cmd) {
		inside = append(inside, strings.ReplaceAll(word, "0.0.0.0", host))
	}
	server := start(t, "the image", exec.Command("buildah", slices.Concat(storage, inside)...))
	// buildah ends what it runs on SIGTERM, which it could not do on SIGKILL.
	t.Cleanup(func() {
		_ = server.command.Process.Signal(syscall.SIGTERM)
		<-server.exited
	})
	waitForOK(t, "http://"+host+":8080/v1/time")
	playOneGame(t, host+":8080")

	written, err := os.ReadDir(filepath.Join(buildah("mount", container), "data"))
	require.NoError(t, err)
	require.NotEmpty(t, written)
	for _, entry := range written {
		info, err := entry.Info()
		require.NoError(t, err)
		assert.EqualValues(t, 65532, info.Sys().(*syscall.Stat_t).Uid, "the user who wrote %s", entry.Name())
	}
}
