//go:build system && unix

package storage_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/embedded"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/ports"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

var (
	resultCount = flag.Int("results", 1_000_000, "how many finished games the history has")
	playerCount = flag.Int("players", 200_000, "how many rated players it has")
	keptHistory = flag.String("history", "", "a folder to keep the history and its cache in, for the next run")
)

const (
	readsOfEachKind = 300
	// Each of these players has a token, and a thousand games.
	regulars = 100
)

// inventedName has two words of two to four syllables.
func inventedName(random *rand.Rand) string {
	var name []byte
	for range 2 {
		for range 2 + random.IntN(3) {
			name = append(name, "bdfghklmnrstvz"[random.IntN(14)], "aaeiou"[random.IntN(6)])
		}
		name = append(name, ' ')
	}
	return strings.TrimSpace(string(name))
}

// writeHistory stores accounts, and the results of rated games of five. It stores no game's log.
func writeHistory(b *testing.B, data string, players []string) {
	server, err := embedded.Start(data, embedded.Options{}, slog.New(slog.DiscardHandler))
	require.NoError(b, err)
	defer server.Close()
	conn := install(b, bus.Options{InProcess: server})
	defer conn.Close()
	people, err := account.NewDirectory(conn)
	require.NoError(b, err)
	defer people.Close()
	inParallel := func(count int, work func(int, *rand.Rand) error) {
		var group errgroup.Group
		group.SetLimit(64)
		for i := range count {
			group.Go(func() error { return work(i, rand.New(rand.NewPCG(uint64(count), uint64(i)))) })
		}
		require.NoError(b, group.Wait())
	}
	players = append(players, make([]string, *playerCount-regulars)...)
	inParallel(*playerCount-regulars, func(i int, random *rand.Rand) error {
		made, err := people.Register(b.Context(), inventedName(random))
		players[regulars+i] = made.ID
		return err
	})
	index := results.NewIndex(conn)
	inParallel(*resultCount, func(i int, random *rand.Rand) error {
		seated := map[string]bool{players[i%len(players)]: true}
		if i%10 == 0 {
			seated[players[random.IntN(regulars)]] = true
		}
		for len(seated) < 5 {
			seated[players[random.IntN(len(players))]] = true
		}
		result := protocol.Result{
			Game: ids.New(), Origin: &protocol.Origin{Kind: protocol.OriginQuickMatch}, Ending: protocol.Sailed, Rounds: 8, EndedAt: time.Now().UTC(),
		}
		for _, player := range slices.Sorted(maps.Keys(seated)) {
			status := []protocol.Status{protocol.Boarded, protocol.Left}[random.IntN(2)]
			result.Seats = append(result.Seats, protocol.SeatResult{Player: player, Character: "fisher", Status: status, Built: 4, Rounds: 8, Moves: 16})
		}
		encoded, _ := json.Marshal(result)
		return index.Store(b.Context(), decider.GameKey(result.Game), results.Stored{FirstSeq: uint64(i + 1), LastSeq: uint64(i + 1), Result: encoded})
	})
}

// serve is the real program, so that its memory is its own.
type serve struct {
	*apptest.Site
	ops     *apptest.Site
	command *exec.Cmd
	began   time.Time
}

func buildProgram(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "hellapagos")
	require.NoError(b, exec.CommandContext(b.Context(), "go", "build", "-ldflags=-s -w", "-o", program, "hellapagos/cmd/hellapagos").Run())
	return program
}

func startServe(b *testing.B, program, data string, flags ...string) serve {
	address, err := ports.Reserve()
	require.NoError(b, err)
	ops, err := ports.Reserve()
	require.NoError(b, err)
	command := exec.CommandContext(b.Context(), program, "serve", "--data", data, "--listen", address, "--ops-listen", ops, "--rate-limit=false")
	command.Args = append(command.Args, flags...)
	s := serve{&apptest.Site{T: b, URL: "http://" + address}, &apptest.Site{T: b, URL: "http://" + ops}, command, time.Now()}
	require.NoError(b, command.Start())
	return s
}

// await gives how long after its start the server answered a path.
func (s serve) await(path string) time.Duration {
	for s.Spectator().Get(path).Status != http.StatusOK && time.Since(s.began) < time.Hour {
		time.Sleep(10 * time.Millisecond)
	}
	return time.Since(s.began)
}

func (s serve) stop() {
	require.NoError(s.T, errors.Join(s.command.Process.Signal(syscall.SIGTERM), s.command.Wait()))
}

func (s serve) metric(name string) float64 {
	_, rest, _ := strings.Cut(string(s.ops.Spectator().Get("/metrics").OK().Body), "\n"+name+" ")
	printed, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(printed, 64)
	require.NoError(s.T, err, name)
	return value
}

func (s serve) residentMB() float64 { return s.metric("process_resident_memory_bytes") / 1e6 }
func (s serve) cpuSeconds() float64 { return s.metric("process_cpu_seconds_total") }

func reportP99(b *testing.B, name string, took []time.Duration) {
	slices.Sort(took)
	b.ReportMetric(took[len(took)*99/100].Seconds()*1e3, name+"-p99-ms")
}

func timed(request func() apptest.Response) time.Duration {
	began := time.Now()
	request().OK()
	return time.Since(began)
}

// makeHistory fills a data folder, and has serve make its cache. It gives the regulars.
func makeHistory(b *testing.B, program, data string) (clients []*apptest.Client) {
	kept := filepath.Join(data, "regulars.json")
	if encoded, err := os.ReadFile(kept); err == nil {
		require.NoError(b, json.Unmarshal(encoded, &clients))
		return clients
	}
	server, random := startServe(b, program, data), rand.New(rand.NewPCG(1, 1))
	server.await("/v1/leaderboard")
	var players []string
	for i := range regulars {
		clients = append(clients, server.SignUp(inventedName(random)))
		players = append(players, clients[i].ID)
	}
	server.stop()
	writeHistory(b, data, players)
	require.NoError(b, os.RemoveAll(filepath.Join(data, "cache")))

	server = startServe(b, program, data)
	server.await("/v1/games")
	catchUp(b, server, clients[0].At(server.Site))
	b.ReportMetric(server.cpuSeconds(), "catch-up-cpu-s")
	server.stop()
	encoded, _ := json.Marshal(clients)
	require.NoError(b, os.WriteFile(kept, encoded, 0o600))
	return clients
}

// BenchmarkHistory starts serve on a long history, first with no cache and then with it, and times its reads.
func BenchmarkHistory(b *testing.B) {
	data, program := cmp.Or(*keptHistory, apptest.DataFolder(b)), buildProgram(b)
	clients, random := makeHistory(b, program, data), rand.New(rand.NewPCG(2, 2))
	b.ReportMetric(float64(folderBytes(filepath.Join(data, "cache")))/1e6, "cache-MB")

	server := startServe(b, program, data)
	defer server.stop()
	b.ReportMetric(server.await("/v1/leaderboard?limit=1").Seconds(), "start-s")
	b.ReportMetric(server.cpuSeconds(), "start-cpu-s")
	time.Sleep(time.Second) // It hands the start's garbage back meanwhile.
	b.ReportMetric(server.residentMB(), "start-MB")
	anyone := server.Spectator()
	search := func() apptest.Response {
		name := inventedName(random) // Any beginning of it, as while someone types.
		return anyone.Get("/v1/leaderboard?q=" + url.QueryEscape(name[:1+random.IntN(len(name))]))
	}
	b.ReportMetric(timed(search).Seconds()*1e3, "first-search-ms")
	for name, request := range map[string]func() apptest.Response{
		"search": search,
		"leaderboard": func() apptest.Response {
			return anyone.Get(fmt.Sprint("/v1/leaderboard?after=", random.IntN(*playerCount)))
		},
		"games": func() apptest.Response { return clients[random.IntN(regulars)].At(server.Site).Get("/v1/me/games") },
		"stats": func() apptest.Response {
			return anyone.Get("/v1/players/" + clients[random.IntN(regulars)].ID + "/stats")
		},
	} {
		var took []time.Duration
		cpuBefore := server.cpuSeconds()
		for range readsOfEachKind {
			took = append(took, timed(request))
		}
		reportP99(b, name, took)
		b.ReportMetric((server.cpuSeconds()-cpuBefore)*1e3/readsOfEachKind, name+"-cpu-ms")
	}
	b.ReportMetric(server.residentMB(), "after-reads-MB")
	var board protocol.Leaderboard
	anyone.Get("/v1/leaderboard").OK().Into(&board)
	assert.Equal(b, *playerCount, board.Total)
	b.ReportMetric(0, "ns/op")
}

// catchUp times a host's commands until the cache is made.
func catchUp(b *testing.B, server serve, host *apptest.Client) {
	made := make(chan time.Duration)
	go func() { made <- server.await("/v1/leaderboard") }()
	var took []time.Duration
	for game := ""; ; {
		// A player may send only so many commands to one table.
		if len(took)%200 == 0 {
			game = host.Create(nil)
		}
		settings := apptest.Object{"timers": apptest.Object{"choose": 60 + len(took)}}
		took = append(took, timed(func() apptest.Response {
			return host.Send(game, apptest.Object{"type": "configure", "settings": settings})
		}))
		select {
		case after := <-made:
			b.ReportMetric(after.Seconds(), "catch-up-s")
			reportP99(b, "command-meanwhile", took)
			return
		case <-time.After(100 * time.Millisecond):
		}
	}
}
