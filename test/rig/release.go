//go:build unix

package rig

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Release is the commit of the last release. What was written against it must keep working.
const Release = "fa6cbea"

// BuildRelease compiles the last release's programs, from the repository's history, into a folder.
func BuildRelease(ctx context.Context, bin string) error {
	root, err := sourceRoot(ctx)
	if err != nil {
		return err
	}
	packed, err := exec.CommandContext(ctx, "git", "-c", "safe.directory="+root, "-C", root, "archive", "--format=zip", Release).Output()
	if err != nil {
		return fmt.Errorf("read the release %s from git, which needs the whole history (git fetch --unshallow): %w", Release, err)
	}
	files, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	source := filepath.Join(bin, "source")
	if err := os.CopyFS(source, files); err != nil {
		return err
	}
	return errors.Join(build(ctx, source, bin, "./cmd/..."), os.RemoveAll(source))
}
