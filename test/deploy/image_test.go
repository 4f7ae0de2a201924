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

// buildah keeps its images in a folder of the test's own.
type buildah struct {
	t       *testing.T
	storage []string
}

func newBuildah(t *testing.T) buildah {
	dir := t.TempDir()
	return buildah{t, []string{"--storage-driver", "vfs", "--root", filepath.Join(dir, "root"), "--runroot", filepath.Join(dir, "run")}}
}

func (b buildah) run(args ...string) string {
	return strings.TrimSpace(run(b.t, "buildah", slices.Concat(b.storage, args)...))
}

// No base image can be pulled, so `make rootfs`, run here, stands in for the stage that runs it in golang's.
func (b buildah) buildOurImage() {
	b.run("build", "--isolation", "chroot", "--pull-never", "--build-context", "build="+rootfs, "-t", "hellapagos", repository)
}

func TestTheBuildContextHoldsTheSourceAndNoData(t *testing.T) {
	t.Parallel()
	context, buildah := t.TempDir(), newBuildah(t)
	wanted := []string{"go.mod", "go.sum", "Makefile", "cmd/gateway/main.go", "internal/app/main.go", "web/web.go", "web/static/index.html"}
	private := []string{"data/token-key", "data-cluster/nats/a.blk", "friday.zip", "deploy/compose/.env", "web/node_modules/a.js"}
	for _, name := range slices.Concat(wanted, private) {
		write(t, filepath.Join(context, name), name)
	}
	write(t, filepath.Join(context, ".dockerignore"), read(t, repository+"/.dockerignore"))
	write(t, filepath.Join(context, "Dockerfile"), "FROM scratch\nCOPY . .\n")
	buildah.run("build", "--isolation", "chroot", "-t", "context", context)
	copied := buildah.run("mount", buildah.run("from", "--pull-never", "context"))
	for _, name := range wanted {
		assert.FileExists(t, filepath.Join(copied, name))
	}
	for _, name := range private {
		assert.NoFileExists(t, filepath.Join(copied, name))
	}
}

func TestImageServesAGameWithoutRoot(t *testing.T) {
	t.Parallel()
	buildah := newBuildah(t)
	buildah.buildOurImage()

	var image struct {
		OCIv1 struct {
			Config struct{ Entrypoint, Cmd []string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(buildah.run("inspect", "--type", "image", "hellapagos")), &image))
	container := buildah.run("from", "--pull-never", "hellapagos")
	inside := []string{"run", "--isolation", "chroot", container, "--"}
	for _, role := range roles {
		assert.Contains(t, buildah.run(append(inside, role, "--help")...), "--nats")
	}

	host := newHost()
	for _, word := range slices.Concat(image.OCIv1.Config.Entrypoint, image.OCIv1.Config.Cmd) {
		inside = append(inside, strings.ReplaceAll(word, "0.0.0.0", host))
	}
	server := start(t, "the image", exec.Command("buildah", slices.Concat(buildah.storage, inside)...))
	// buildah ends what it runs on SIGTERM, which it could not do on SIGKILL.
	t.Cleanup(func() {
		_ = server.command.Process.Signal(syscall.SIGTERM)
		<-server.exited
	})
	waitForOK(t, "http://"+host+":8080/v1/time")
	playOneGame(t, host+":8080")

	written, err := os.ReadDir(filepath.Join(buildah.run("mount", container), "data"))
	require.NoError(t, err)
	require.NotEmpty(t, written)
	for _, entry := range written {
		info, err := entry.Info()
		require.NoError(t, err)
		assert.EqualValues(t, 65532, info.Sys().(*syscall.Stat_t).Uid, "the user who wrote %s", entry.Name())
	}
}
