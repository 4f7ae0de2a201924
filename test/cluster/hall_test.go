//go:build system && unix

package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/promises"
)

const (
	peoplePerTable = 3
	maxRounds      = 4
	lobbyPause     = 300 * time.Millisecond
)

// pace is how a hall plays.
type pace struct {
	tables int
	// timer is each phase's, and a player thinks for up to think.
	timer, think time.Duration
}

// hall keeps some tables in play, each with three people and a bot, and notes all that they are told.
type hall struct {
	pace
	urls    []string
	client  *http.Client
	conn    *bus.Conn
	closing atomic.Bool
	seated  atomic.Int64
	playing sync.WaitGroup
	stop    context.CancelFunc

	mu        sync.Mutex
	games     map[string]*promises.Game
	names     map[string]string
	surprises []string
}

type newTable struct {
	protocol.Settings
	Bots []protocol.Strength `json:"bots"`
	key  string
}

// openHall returns once every table has started its first game. With no conn, it cannot be audited.
func openHall(t testing.TB, urls []string, conn *bus.Conn, pace pace) *hall {
	t.Helper()
	h := &hall{
		pace: pace, urls: urls, conn: conn, games: map[string]*promises.Game{}, names: map[string]string{},
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: pace.tables}},
	}
	var ctx context.Context
	ctx, h.stop = context.WithCancel(t.Context())
	t.Cleanup(h.client.CloseIdleConnections)
	for partition := 0; conn != nil && partition < conn.Partitions(); partition++ {
		go h.witness(t.Context(), partition)
	}
	const arrivingAtOnce = 8
	for table := range pace.tables {
		h.playing.Go(func() { h.keepPlaying(ctx, table) })
		apptest.Until(t, "the tables fill", func() bool { return table-int(h.seated.Load()) < arrivingAtOnce })
	}
	apptest.Until(t, "all tables have started", func() bool { return int(h.seated.Load()) == pace.tables })
	return h
}

func (h *hall) thinking() time.Duration {
	if h.closing.Load() {
		return rand.N(h.think / 4)
	}
	return rand.N(h.think)
}

func (h *hall) keepPlaying(ctx context.Context, table int) {
	var people []*player
	var diligent []string
	for seat := range peoplePerTable {
		p := &player{hall: h}
		p.gateway.Store(int64(table + seat))
		p.post(ctx, "/v1/players", apptest.Object{"name": fmt.Sprintf("Castaway %c", 'A'+seat)}, p)
		people, diligent = append(people, p), append(diligent, p.ID)
		h.mu.Lock()
		h.names[p.ID] = p.Name
		h.mu.Unlock()
	}
	for number := 0; number == 0 || !h.closing.Load(); number++ {
		game, ok := h.seat(ctx, people, number)
		if !ok {
			return
		}
		h.note(game, func(g *promises.Game) { g.Diligent = diligent })
		if number == 0 {
			h.seated.Add(1)
		}
		var playing sync.WaitGroup
		for _, p := range people {
			playing.Go(func() { p.play(ctx, game) })
		}
		playing.Wait()
	}
}

func (h *hall) seat(ctx context.Context, people []*player, number int) (game string, ok bool) {
	seconds := new(int(h.timer.Seconds()))
	var created struct{ ID string }
	if !people[0].post(ctx, "/v1/games", newTable{
		Settings: protocol.Settings{
			Timers: protocol.Timers{Choose: seconds, Vote: seconds, Board: seconds}, Options: protocol.Options{MaxRounds: new(maxRounds)},
		},
		Bots: []protocol.Strength{protocol.Normal}, key: strconv.Itoa(number),
	}, &created) {
		return "", false
	}
	for _, guest := range people[1:] {
		guest.send(ctx, created.ID, protocol.Command{ID: "join", Type: protocol.Join})
	}
	people[0].send(ctx, created.ID, protocol.Command{ID: "start", Type: protocol.Start})
	return created.ID, true
}

// abandonLobbies ends a log every moment until the hall closes, so that each fault meets the archiver at work.
func (h *hall) abandonLobbies(ctx context.Context) {
	h.playing.Go(func() {
		host := &player{hall: h}
		host.post(ctx, "/v1/players", apptest.Object{"name": "Restless"}, host)
		for number := 0; !h.closing.Load() && bus.Pause(ctx, lobbyPause); number++ {
			var created struct{ ID string }
			if host.post(ctx, "/v1/games", newTable{key: strconv.Itoa(number)}, &created) {
				host.send(ctx, created.ID, protocol.Command{ID: "leave", Type: protocol.Leave})
			}
		}
	})
}

// witness reads an event stream as it grows, from whichever replica serves it.
func (h *hall) witness(ctx context.Context, partition int) {
	_ = h.conn.Partition(partition).FollowRecords(ctx, 0, func(stored decider.Stored) error {
		if stored.Key.Kind != decider.Game {
			return nil
		}
		h.note(stored.Key.ID, func(g *promises.Game) {
			g.Witnessed = append(g.Witnessed, promises.Witnessed{Seq: stored.Seq, Record: promises.Sum(stored.Data)})
		})
		return nil
	}, nil)
}

func (h *hall) note(game string, write func(*promises.Game)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.games[game] == nil {
		h.games[game] = &promises.Game{}
	}
	write(h.games[game])
}

func (h *hall) surprise(format string, args ...any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.surprises = append(h.surprises, time.Now().Format(time.StampMilli)+" "+fmt.Sprintf(format, args...))
}

// close starts no more games, and gives those in play some time to end.
func (h *hall) close(patience time.Duration) {
	h.closing.Store(true)
	defer time.AfterFunc(patience, h.stop).Stop()
	h.playing.Wait()
}

// audit reads each game's log and result from the streams' leaders, and runs the checkers.
func (h *hall) audit(t testing.TB) *promises.Report {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	resultsDue := time.Now().Add(h.timer)
	for id, game := range h.games {
		apptest.Until(t, "a log is read", func() bool {
			var unread error
			game.Log, unread = h.conn.Log(t.Context(), decider.Key{Kind: decider.Game, ID: id})
			_, err := results.NewIndex(h.conn).OfGame(t.Context(), id)
			game.HasResult = err == nil
			return unread == nil && (err == nil || errors.Is(err, bus.ErrNotFound) && time.Now().After(resultsDue))
		})
	}
	require.GreaterOrEqual(t, len(h.games), h.tables)
	return promises.Check(h.games, func(player string) string { return h.names[player] })
}

// awaitPlay waits until the tables have had about a move from each person.
func (h *hall) awaitPlay(t testing.TB) {
	t.Helper()
	acks := func() (count int) {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, game := range h.games {
			count += len(game.Acks)
		}
		return count
	}
	wanted := acks() + h.tables*peoplePerTable
	apptest.Until(t, "play goes on", func() bool { return acks() >= wanted })
}

func (h *hall) anyGame() (id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id = range h.games {
		break
	}
	return id
}

func (h *hall) gameCount() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.games)
}

func (h *hall) gameIDs() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.games))
}
