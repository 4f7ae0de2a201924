//go:build system

package deploy_test

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// playOn runs a copy of the program in an empty folder.
func playOn(t *testing.T, program string) {
	host := newHost()
	command := exec.Command(program, "serve", "--listen", host+":8080")
	command.Dir = t.TempDir()
	start(t, program, command)
	waitForOK(t, "http://"+host+":8080/about")
	playOneGame(t, host+":8080")
}

func TestAnArchiveServesAGame(t *testing.T) {
	t.Parallel()
	dist, unpacked := t.TempDir(), t.TempDir()
	run(t, "make", "-C", repository, "dist", "DIST="+dist, "PLATFORMS=linux/"+runtime.GOARCH)
	archives, _ := filepath.Glob(filepath.Join(dist, "*.tar.gz"))
	require.Len(t, archives, 1)
	run(t, "env", "-C", dist, "sha256sum", "--check", "SHA256SUMS")
	run(t, "tar", "-xzf", archives[0], "-C", unpacked, "--strip-components=1")
	assert.FileExists(t, filepath.Join(unpacked, "hellapagos.service"))
	playOn(t, filepath.Join(unpacked, "hellapagos"))
}

// A clone holds only what is committed, so this finds a file that the build needs and git ignores.
func TestGoInstallFromAGitURLServesAGame(t *testing.T) {
	t.Parallel()
	origin, err := filepath.Abs(repository)
	require.NoError(t, err)
	clone, bin := t.TempDir(), t.TempDir()
	run(t, "git", "clone", "--quiet", "--depth=1", "file://"+origin, clone)
	run(t, "env", "GOBIN="+bin, "go", "-C", clone, "install", "./cmd/hellapagos")
	run(t, "rm", "-r", clone)
	playOn(t, filepath.Join(bin, "hellapagos"))
}
