//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket/wsjson"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

// eventPlan is a tournament of connected people.
type eventPlan struct {
	entrants, spectators, rounds int
	// wholeViews leaves out "moved", which the release of format 2 does not know.
	wholeViews bool
	// A person moves after a pause of up to longestPause. A phase lasts as long as its slowest seat.
	longestPause time.Duration
	breakSeconds int
	// cutAfter, unless it is 0, ends the run before the tournament.
	cutAfter time.Duration
	// notesTraffic is for a test. It costs time that the generator would take from the server.
	notesTraffic bool
}

const (
	eventTableSize = 5
	// One entrant in so many drops in each game, says something with a move, or looks at the standings or the history after a game.
	dropOneIn, chatOneIn, standingsOneIn, historyOneIn = 10, 10, 3, 3
)

// event is one run of an eventPlan, and what its people have seen.
type event struct {
	eventPlan
	*site
	ctx          context.Context
	fail         context.CancelCauseFunc
	id           string
	viewsWatched atomic.Int64
	// playersBytes counts what the entrants have been sent by their tables.
	playersBytes atomic.Int64

	mu sync.Mutex
	// traffic counts the requests and socket frames sent, by their shapes.
	traffic map[string]int
	games   map[string]*gameTimes
	// arrivals are when each entrant first saw each round's table.
	arrivals           map[int][]time.Time
	roundBegan         map[int]time.Time
	acks               latencies
	missed, turnedAway int
	firstMiss          error
}

// gameTimes has when each version's move was sent, and the stretches in which each seat was connected.
type gameTimes struct {
	sent map[int]time.Time
	// phases are the versions that began one.
	phases   map[int]bool
	sittings []*sitting
}

// sitting is one unbroken connection of a seat. seenAt[i] is when version from+i, or a later one, arrived.
type sitting struct {
	from   int
	seenAt []time.Time
}

var anID = regexp.MustCompile(`\b[a-z2-7]{16}\b|=\w+`)

// count notes what was sent, without its IDs and values. web/test/traffic.test.js does the same for the real pages.
func (e *event) count(sent string) {
	if !e.notesTraffic {
		return
	}
	shape := anID.ReplaceAllString(sent, "*")
	e.mu.Lock()
	defer e.mu.Unlock()
	e.traffic[shape]++
}

// open makes a request as a page does: it tries again when it is told to, or gets no answer.
func (e *event) open(ctx context.Context, method, path, token string, body any) (*http.Response, error) {
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body)
	}
	for {
		e.count(method + " " + path)
		request, err := http.NewRequestWithContext(ctx, method, e.url+path, bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		reply, err := e.client.Do(request)
		if err != nil || reply.StatusCode < http.StatusMultipleChoices {
			return reply, err
		}
		problem, _ := io.ReadAll(reply.Body)
		_ = reply.Body.Close()
		if !e.waitsToRetry(ctx, reply) {
			return nil, errors.Join(ctx.Err(), fmt.Errorf("%s %s: %s", method, path, problem))
		}
	}
}

// waitsToRetry waits as long as a refusal says. It is false if the refusal is final, or ctx ends.
func (e *event) waitsToRetry(ctx context.Context, refusal *http.Response) bool {
	wait, err := strconv.Atoi(refusal.Header.Get("Retry-After"))
	return err == nil && e.isTurnedAway(ctx, time.Duration(wait)*time.Second)
}

func (e *event) isTurnedAway(ctx context.Context, wait time.Duration) bool {
	e.mu.Lock()
	e.turnedAway++
	e.mu.Unlock()
	return bus.Pause(ctx, wait)
}

func (e *event) ask(ctx context.Context, method, path, token string, body any) ([]byte, error) {
	reply, err := e.open(ctx, method, path, token, body)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	return io.ReadAll(reply.Body)
}

// get ends the run if the request fails, unless its page has moved on.
func (e *event) get(ctx context.Context, path, token string) []byte {
	data, err := e.ask(ctx, http.MethodGet, path, token, nil)
	e.check(ctx, err)
	return data
}

func (e *event) check(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		e.fail(err)
	}
}

// gatherEvent creates the tournament, and returns its organiser's token once everyone waits on its page.
func (s *site) gatherEvent(ctx context.Context, plan eventPlan) (e *event, organiser string, err error) {
	e = &event{
		eventPlan: plan, site: s, traffic: map[string]int{}, games: map[string]*gameTimes{},
		arrivals: map[int][]time.Time{}, roundBegan: map[int]time.Time{},
	}
	e.ctx, e.fail = context.WithCancelCause(ctx)
	var owner, created struct{ ID, Token string }
	err = s.call(ctx, http.MethodPost, "/v1/players", "", map[string]string{"name": "Organiser"}, &owner)
	if err == nil {
		err = s.call(ctx, http.MethodPost, "/v1/tournaments", owner.Token, map[string]any{
			"name": "Open", "table_size": eventTableSize, "break_seconds": plan.breakSeconds, "preset": protocol.PresetContest, "timers": settings.Timers,
			"stages": []protocol.Stage{{Format: "swiss", Rounds: plan.rounds}},
		}, &created)
	}
	e.id = created.ID
	if err == nil {
		err = inParallel(plan.entrants, func(i int) error { return e.enter(i) })
	}
	for range plan.spectators {
		go func() {
			bus.Pause(e.ctx, rand.N(plan.longestPause))
			e.watch()
		}()
	}
	bus.Pause(e.ctx, plan.longestPause)
	return e, owner.Token, err
}

// watch is a spectator on the channel's page.
func (e *event) watch() {
	hear := func(data []byte) {
		if bytes.Contains(data, []byte(`"phase":`)) {
			e.viewsWatched.Add(1)
		}
	}
	if socket := e.listen(e.ctx, "/v1/socket", "", hear); socket != nil {
		e.check(e.ctx, wsjson.Write(e.ctx, socket, e.frame("subscribe", "channel/"+e.id, nil)))
	}
}

// pageFrame is what a page sends on its socket.
type pageFrame struct {
	Type    string            `json:"type"`
	Topic   string            `json:"topic"`
	Moved   bool              `json:"moved,omitempty"`
	Command *protocol.Command `json:"command,omitempty"`
}

func (e *event) frame(kind, topic string, command *protocol.Command) pageFrame {
	return pageFrame{kind, topic, kind == "subscribe" && !e.wholeViews, command}
}

func (e *event) path() string { return "/v1/tournaments/" + e.id }

// play starts the tournament, and calls eachSecond until it is over.
func (e *event) play(organiser string, eachSecond func()) error {
	err := e.call(e.ctx, http.MethodPost, e.path()+"/commands", organiser, map[string]string{"type": "start"}, nil)
	for began := time.Now(); err == nil && bus.Pause(e.ctx, min(time.Second, e.longestPause)); {
		eachSecond()
		var now protocol.Tournament
		err = json.Unmarshal(e.get(e.ctx, e.path(), organiser), &now)
		if now.RoundBegan != nil {
			e.roundBegan[now.Round] = *now.RoundBegan
		}
		if now.Status == protocol.TournamentOver || e.cutAfter > 0 && time.Since(began) > e.cutAfter {
			return nil
		}
	}
	return errors.Join(err, context.Cause(e.ctx))
}

// timings gives how long the last move of each phase took to show the next to all who were connected at its table,
// and how long each entrant took from a round's start to the first view of their table.
func (e *event) timings() (phases, arrivals latencies) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, game := range e.games {
		for version, sent := range game.sent {
			if !game.phases[version] {
				continue
			}
			var slowest time.Duration
			for _, s := range game.sittings {
				if at := version - s.from; at > 0 && at < len(s.seenAt) {
					slowest = max(slowest, s.seenAt[at].Sub(sent))
				}
			}
			phases = append(phases, slowest)
		}
	}
	for round, began := range e.roundBegan {
		for _, at := range e.arrivals[round] {
			arrivals = append(arrivals, at.Sub(began))
		}
	}
	return phases, arrivals
}
