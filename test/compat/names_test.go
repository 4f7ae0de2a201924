//go:build system && unix

package compat_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
)

// lost lists the release's names that today lacks.
func lost(released, current []string) []string {
	return slices.DeleteFunc(slices.Clone(released), func(name string) bool { return slices.Contains(current, name) })
}

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z-]+(?: [a-z]+)?) .*\[flags\]$`)
	flagStart   = regexp.MustCompile(`(?m)^ +(?:-\w, )?--`)
	flagName    = regexp.MustCompile(`--[a-z-]+`)
	// flagFacts finds a flag's name, a default as kong or its help gives it, and its variable.
	flagFacts = regexp.MustCompile(`^[a-z-]+(?:="[^"]*"|=\d+)?|\(default[^)]*\)|\$HELLAPAGOS_\w+`)
)

// commandNames lists what a script may depend on, as the programs' help gives it.
func commandNames(t *testing.T, bin string, commands []string) (names []string) {
	for _, command := range commands {
		words := strings.Fields(command)
		help, err := run(t, bin, words[0], append(words[1:], "--help")...)
		require.NoError(t, err, help)
		parts := flagStart.Split(help, -1)
		usage, _, _ := strings.Cut(parts[0], "\n")
		names = append(names, usage)
		for _, part := range parts[1:] {
			facts := flagFacts.FindAllString(strings.Join(strings.Fields(part), " "), -1)
			for _, fact := range facts {
				names = append(names, command+" --"+facts[0]+" "+fact)
			}
		}
	}
	return names
}

func TestEveryCommandAndFlagOfTheReleaseIsKept(t *testing.T) {
	t.Parallel()
	help, err := run(t, *release, "hellapagos", "--help")
	require.NoError(t, err)
	commands := []string{"coordinator", "projector", "gateway"}
	for _, match := range commandLine.FindAllStringSubmatch(help, -1) {
		commands = append(commands, "hellapagos "+match[1])
	}
	released, current := commandNames(t, *release, commands), commandNames(t, *today, commands)
	assert.Empty(t, slices.DeleteFunc(lost(released, current), func(name string) bool {
		return inChangelog(t, "`"+flagName.FindString(name)+"`")
	}))

	assert.Subset(t, released, []string{
		"Usage: hellapagos log <game> [flags]", "hellapagos serve --data (default data)",
		`hellapagos serve --sync="always" $HELLAPAGOS_SYNC`, "gateway --max-connections=50000 max-connections=50000",
	}, "arguments, defaults and variables are compared")
	assert.Contains(t, lost(released, current), "hellapagos serve --keep-format keep-format", "the check cannot fail")
}

var (
	sampleLine = regexp.MustCompile(`(?m)^(hellapagos_\w+)(\{.*\})? `)
	labelName  = regexp.MustCompile(`(\w+)="`)
	typeLine   = regexp.MustCompile(`(?m)^# TYPE hellapagos_.*`)
)

// metricNames lists each metric with its type, and with each of its labels.
func metricNames(page string) []string {
	names := typeLine.FindAllString(page, -1)
	for _, sample := range sampleLine.FindAllStringSubmatch(page, -1) {
		for _, label := range labelName.FindAllStringSubmatch(sample[2], -1) {
			names = append(names, sample[1]+" by "+label[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestEveryMetricOfTheReleaseIsKept(t *testing.T) {
	t.Parallel()
	scraper := func(bin string) func() string {
		server := serve(t, bin, apptest.DataFolder(t))
		playEverything(t, server.Site)
		ops := &apptest.Site{T: t, URL: "http://" + server.OpsAddress}
		return func() string { return string(ops.Spectator().Get("/metrics").OK().Body) }
	}
	scrapeRelease, scrapeToday := scraper(*release), scraper(*today)
	released := metricNames(scrapeRelease())
	t.Log(len(released), "names:", typeLine.FindAllString(scrapeRelease(), -1))
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.Empty(t, lost(released, metricNames(scrapeToday())))
	}, apptest.Patience/4, apptest.Patience/100)

	planted := strings.NewReplacer("hellapagos_parked_tables", "hellapagos_parked", `stage="`, `step="`).Replace(scrapeToday())
	assert.Subset(t, lost(released, metricNames(planted)),
		[]string{"# TYPE hellapagos_parked_tables gauge", "hellapagos_stage_duration_seconds_count by stage"}, "the check cannot fail")
}
