//go:build system && unix

// Package compat_test runs the last release beside today's programs, and holds them to it.
package compat_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/rig"
)

var (
	today   = flag.String("bin", "", "a folder that holds today's built programs")
	release = flag.String("release", "", "a folder that holds the release's built programs")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if err := withPrograms(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withPrograms(m *testing.M) error {
	dir, err := os.MkdirTemp("", "hellapagos-bin")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if *today == "" {
		*today = filepath.Join(dir, "today")
		err = rig.Build(context.Background(), *today)
	}
	if *release == "" {
		*release = filepath.Join(dir, "release")
		err = errors.Join(err, rig.BuildRelease(context.Background(), *release))
	}
	if err == nil {
		m.Run()
	}
	return err
}

func serve(t *testing.T, bin, data string, args ...string) *apptest.Child {
	t.Helper()
	return apptest.StartProgram(t, filepath.Join(bin, "hellapagos"), data, append(args, "--ops-listen", "127.0.0.1:0", "--sync", "interval")...)
}

func run(t *testing.T, bin, program string, args ...string) (string, error) {
	output, err := exec.CommandContext(t.Context(), filepath.Join(bin, program), args...).CombinedOutput()
	return string(output), err
}

// inChangelog says that the changelog's newest section lists a name as removed.
func inChangelog(t *testing.T, name string) bool {
	changelog, err := os.ReadFile("../../CHANGELOG.md")
	require.NoError(t, err)
	newest := strings.Split(string(changelog), "\n## ")[1]
	_, gone, _ := strings.Cut(newest, "\n### Removed\n")
	return strings.Contains(gone, name)
}
