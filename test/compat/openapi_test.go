//go:build system && unix

package compat_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
)

const oasdiff = "github.com/oasdiff/oasdiff@v1.39.0"

// breakingChanges gives oasdiff's report, and an error if it holds any.
func breakingChanges(t *testing.T, before, after []byte) (string, error) {
	dir := t.TempDir()
	first, second := filepath.Join(dir, "before.json"), filepath.Join(dir, "after.json")
	require.NoError(t, os.WriteFile(first, before, 0o600))
	require.NoError(t, os.WriteFile(second, after, 0o600))
	report, err := exec.CommandContext(t.Context(), "go", "run", oasdiff, "breaking", first, second,
		"--fail-on", "WARN", "--severity-levels", "testdata/severity.txt", "--format", "singleline").CombinedOutput()
	return string(report), err
}

func TestTheAPIBreaksNoClientOfTheRelease(t *testing.T) {
	t.Parallel()
	document := func(bin string) []byte {
		return serve(t, bin, apptest.DataFolder(t)).Spectator().Get("/openapi.json").OK().Body
	}
	released := document(*release)
	report, err := breakingChanges(t, released, document(*today))
	require.NoError(t, err, report)

	planted := bytes.ReplaceAll(released, []byte(`"/v1/leaderboard"`), []byte(`"/v1/ranking"`))
	planted = bytes.ReplaceAll(planted, []byte(`"wood"`), []byte(`"timber"`))
	planted = bytes.ReplaceAll(planted, []byte(`"next"`), []byte(`"more"`))
	report, err = breakingChanges(t, released, planted)
	require.Error(t, err, "the check cannot fail")
	for _, fault := range []string{"api-path-removed", "response-required-property-removed", "response-optional-property-removed"} {
		assert.Contains(t, report, fault)
	}
}
