//go:build system && unix

// Package storage_test damages and fills the data folder of hellapagos serve.
package storage_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/app"
	"hellapagos/internal/app/gatewayrole"
	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/apptest"
)

var (
	trialCount = flag.Int("trials", 200, "how many times a stopped data folder is damaged")
	damageSeed = flag.Uint64("seed", 1, "the seed of the damage")
)

func folder(data string) operator.Installation {
	return operator.Installation{Data: data, NATSFlags: app.NATSFlags{Replicas: 1}}
}

// specimen is a stopped data folder, and what its server answers.
type specimen struct {
	files   map[string][]byte
	readers map[string]*apptest.Client
	answers map[string]string
}

// newSpecimens gives one folder as kill -9 left it, and the same after a clean stop.
func newSpecimens(t *testing.T) []specimen {
	server := apptest.StartProcess(t)
	readers := map[string]*apptest.Client{}
	for range 4 {
		game, players := server.Game(3, apptest.Object{"options": apptest.Object{"max_rounds": 2}})
		players[0].Send(game, apptest.Object{"type": "say", "text": "سلام"}).OK()
		server.Finish(game, players...)
		lobby := players[1].Create(nil)
		for _, path := range []string{game, game + "/history", game + "/chat", lobby} {
			readers["/v1/games/"+path] = players[1]
		}
		for _, player := range players {
			readers["/v1/me?for="+player.ID] = player
		}
	}
	host := server.SignUp("Ana")
	event := host.Host(apptest.Swiss(1, 3))
	event.Send("add_bots", "count", 6).OK()
	event.Send("start").OK()
	event.Await(apptest.Over)
	for _, route := range []string{"", "/standings", "/audit"} {
		readers["/v1/tournaments/"+event.ID+route] = host
	}
	readers["/v1/games?phase=over"], readers["/v1/leaderboard"] = host, host
	server.Restart()
	server.Kill()
	killed := specimen{files: readFolder(t, server.Data), readers: readers}

	again := apptest.Start(t, func(flags *standalone.Serve) { flags.Data = server.Data })
	killed.answers = killed.ask(again.Site)
	require.NoError(t, again.Stop())
	return []specimen{killed, {readFolder(t, server.Data), readers, killed.answers}}
}

func (s specimen) ask(site *apptest.Site) map[string]string {
	answers := map[string]string{}
	for path, reader := range s.readers {
		reply := reader.At(site).Get(path)
		answers[path] = fmt.Sprint(reply.Status, string(reply.Body))
	}
	return answers
}

func readFolder(t *testing.T, dir string) map[string][]byte {
	files := map[string][]byte{}
	assert.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	}))
	return files
}

func writeFolder(t *testing.T, files map[string][]byte) string {
	dir := apptest.DataFolder(t)
	for path, content := range files {
		assert.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
		assert.NoError(t, os.WriteFile(filepath.Join(dir, path), content, 0o600))
	}
	return dir
}

// kindOf names a file's sort, such as "EVT .blk". Choosing by it gives the rare sorts their turn.
func kindOf(path string) string {
	parts := strings.Split(path, "/")
	if parts[0] != "jetstream" {
		return parts[0]
	}
	stream, _, _ := strings.Cut(parts[3], "_")
	return stream + " " + strings.TrimLeft(parts[len(parts)-1], "0123456789")
}

// trial is a specimen with one damaged file.
type trial struct {
	specimen
	path, harm string
}

func trialsOf(specimens []specimen, count int) (trials []trial) {
	random := rand.New(rand.NewPCG(*damageSeed, 0))
	for number := range count {
		s := specimens[random.IntN(len(specimens))]
		byKind := map[string][]string{}
		for _, path := range slices.Sorted(maps.Keys(s.files)) {
			if len(s.files[path]) > 0 {
				byKind[kindOf(path)] = append(byKind[kindOf(path)], path)
			}
		}
		kinds := slices.Sorted(maps.Keys(byKind))
		if number%2 == 1 {
			kinds = []string{"EVT .blk", "STORE .blk", "RESULTS .blk", "CHAT .blk", "EVT .blk"}
		}
		paths := byKind[kinds[number/2%len(kinds)]]
		tr := trial{specimen: s, path: paths[random.IntN(len(paths))]}
		tr.files = maps.Clone(s.files)
		content := slices.Clone(s.files[tr.path])
		switch at := random.IntN(len(content)); random.IntN(4) {
		case 0:
			tr.harm = "missing"
			delete(tr.files, tr.path)
		case 1:
			tr.harm, tr.files[tr.path] = fmt.Sprint("cut at ", at), content[:at]
		default:
			content[at] ^= 1 << random.IntN(8)
			tr.harm, tr.files[tr.path] = fmt.Sprint("flipped at ", at), content
		}
		trials = append(trials, tr)
	}
	return trials
}

// start gives the answers of a server on the folder, or its refusal to start.
func (tr trial) start(t *testing.T, data string, acceptLoss bool) (map[string]string, error) {
	serve := standalone.Serve{Data: data, Sync: "interval", AcceptLoss: acceptLoss, HTTPFlags: gatewayrole.HTTPFlags{Listen: "127.0.0.1:0", MaxConnections: 10}}
	serve.ArchiveAfter = 24 * time.Hour
	p, err := serve.Start(t.Context(), &apptest.Logs{})
	if err != nil {
		return nil, err
	}
	return tr.ask(&apptest.Site{T: t, URL: "http://" + p.Address}), p.Stop()
}

func (tr trial) stream() string {
	if parts := strings.Split(tr.path, "/"); parts[0] == "jetstream" {
		return parts[3]
	}
	return ""
}

// outcomes runs the trials, and counts what each comes to.
func outcomes(trials []trial, run func(trial) string) map[string]int {
	var mu sync.Mutex
	var running errgroup.Group
	running.SetLimit(8)
	counts := map[string]int{}
	for _, tr := range trials {
		running.Go(func() error {
			outcome := run(tr)
			mu.Lock()
			defer mu.Unlock()
			counts[outcome]++
			return nil
		})
	}
	_ = running.Wait()
	return counts
}

func TestNoStartOnADamagedFolderGivesAnotherAnswerInSilence(t *testing.T) {
	t.Parallel()
	trials := trialsOf(newSpecimens(t), *trialCount)
	counts := outcomes(trials, func(tr trial) string {
		data, what := writeFolder(t, tr.files), tr.path+" "+tr.harm
		defer os.RemoveAll(data)
		answers, err := tr.start(t, data, false)
		if err == nil {
			assert.Equal(t, tr.answers, answers, what)
			return "the same answers"
		}
		assert.ErrorContains(t, err, "--accept-loss", what)
		assert.ErrorContains(t, err, tr.stream(), what)
		assert.True(t, tr.stream() == "" || bus.IsLasting(tr.stream()), "%s holds nothing worth refusing for", what)
		_, err = tr.start(t, data, false)
		assert.Error(t, err, "the second start finds no damage: %s", what)
		assert.Equal(t, tr.files[tr.path], readFolder(t, data)[tr.path], "the damaged bytes are gone: %s", what)
		return "refused"
	})
	t.Log(counts)
	assert.Len(t, counts, 2)

	// The planted fault is a server that goes on regardless, which is what --accept-loss asks for.
	planted := outcomes(trials[:min(len(trials), 24)], func(tr trial) string {
		data, what := writeFolder(t, tr.files), tr.path+" "+tr.harm
		answers, err := tr.start(t, data, true)
		assert.NoError(t, err, what)
		if maps.Equal(tr.answers, answers) {
			return "the same answers"
		}
		later, err := tr.start(t, data, false)
		assert.NoError(t, err, "a loss is accepted once: %s", what)
		for path, sound := range tr.answers {
			// A log that lost its end goes on from there, so only what the loss spared stands still.
			if answers[path] == sound {
				assert.Equal(t, sound, later[path], "%s after %s", path, what)
			}
		}
		return "other answers"
	})
	t.Log("with the check overridden:", planted)
	assert.Positive(t, planted["other answers"], "the test cannot fail")
}
