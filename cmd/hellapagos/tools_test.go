package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	scenarios = "../../internal/tools/referee/testdata/"
	records   = "../../internal/domain/replay/testdata/"
)

// runTool gives what a command line prints.
func runTool(t *testing.T, args ...string) (string, error) {
	command, err := kong.Must(&commands{}).Parse(args)
	require.NoError(t, err)
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	require.NoError(t, err)
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = out
	failure := command.Run()
	require.NoError(t, out.Close())
	printed, err := os.ReadFile(out.Name())
	require.NoError(t, err)
	return string(printed), failure
}

func TestRefereePrintsALineForEachLegalFile(t *testing.T) {
	printed, err := runTool(t, "referee", scenarios+"stranded.json", scenarios+"stranded.want.json", "nothing.json", scenarios+"everyone-fits.json")
	assert.ErrorContains(t, err, "stranded.want.json: unknown field")
	assert.ErrorContains(t, err, "nothing.json: no such file")
	assert.Regexp(t, `^\{.*"stranded".*\}\n\{.*"sailed".*\}\n$`, printed)
}

func TestVerifySaysWhatItChecked(t *testing.T) {
	printed, err := runTool(t, "verify", records+"sealed.record.ndjson")
	require.NoError(t, err)
	assert.Contains(t, printed, "sealed")
	printed, err = runTool(t, "verify", records+"open.record.ndjson")
	require.NoError(t, err)
	assert.NotContains(t, printed, "sealed")

	_, err = runTool(t, "verify", records+"open.record.ndjson", "--hash", strings.Repeat("0", 64))
	assert.ErrorContains(t, err, "not the one that was kept")
	_, err = runTool(t, "verify", records+"open.record.ndjson", "--hash", "")
	assert.ErrorContains(t, err, "--hash is empty")
}

func TestSimulatePrintsWinRates(t *testing.T) {
	printed, err := runTool(t, "simulate", "--games", "4", "--strengths", "easy,hard")
	require.NoError(t, err)
	assert.Regexp(t, `\neasy +12 .*%.*\nhard +12 `, printed)
}
