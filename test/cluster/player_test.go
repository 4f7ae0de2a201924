//go:build system && unix

package cluster_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/domain/bot"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/promises"
)

const (
	// attemptTimeout is how long a player waits for one gateway before trying the other.
	attemptTimeout = 3 * time.Second
	retryPause     = 250 * time.Millisecond
	// silence is how long a stream may say nothing before the player asks. A frozen gateway keeps its sockets open.
	silence = 4 * time.Second
	// One in repeatOdds of the acknowledged commands is sent again all the same.
	repeatOdds = 8
)

// player uses the HTTP API as a careful client does: it sends a command until it hears an answer,
// and changes gateway when one fails it.
type player struct {
	ID, Name, Token string

	hall    *hall
	gateway atomic.Int64
}

func (p *player) request(ctx context.Context, gateway int64, method, path string, body any) (*http.Response, error) {
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, p.hall.urls[int(gateway)%len(p.hall.urls)]+path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if p.Token != "" {
		request.Header.Set("Authorization", "Bearer "+p.Token)
	}
	if creating, ok := body.(newTable); ok {
		request.Header.Set("Idempotency-Key", creating.key)
	}
	return p.hall.client.Do(request)
}

// attempt gives the status 0 if the outcome is unknown.
func (p *player) attempt(ctx context.Context, method, path string, body any) (status int, answer []byte) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	gateway := p.gateway.Load()
	reply, err := p.request(ctx, gateway, method, path, body)
	if err == nil {
		defer reply.Body.Close()
		answer, err = io.ReadAll(reply.Body)
	}
	if err != nil || reply.StatusCode == http.StatusServiceUnavailable {
		p.gateway.CompareAndSwap(gateway, gateway+1)
		return 0, nil
	}
	return reply.StatusCode, answer
}

// post says whether the request succeeded. A diligent player is never refused.
func (p *player) post(ctx context.Context, path string, body, answer any) bool {
	for {
		status, data := p.attempt(ctx, http.MethodPost, path, body)
		if status/100 == 2 {
			return json.Unmarshal(data, answer) == nil
		}
		if status != 0 {
			p.hall.surprise("POST %s %+v: %d %s", path, body, status, data)
			return false
		}
		if !bus.Pause(ctx, retryPause) {
			return false
		}
	}
}

func (p *player) send(ctx context.Context, game string, command protocol.Command) {
	for sending := true; sending; sending = rand.IntN(repeatOdds) == 0 {
		var stored struct{ Version int }
		if !p.post(ctx, "/v1/games/"+game+"/commands", command, &stored) {
			return
		}
		p.hall.note(game, func(g *promises.Game) {
			g.Acks = append(g.Acks, promises.Ack{Player: p.ID, ID: command.ID, Version: stored.Version})
		})
	}
}

// play moves once in each step, until the game is over.
func (p *player) play(ctx context.Context, game string) {
	var background sync.WaitGroup
	defer background.Wait()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	views := make(chan []byte)
	background.Go(func() {
		for watching.Err() == nil {
			p.stream(watching, game, views)
			bus.Pause(watching, retryPause)
		}
	})
	for step := 0; ctx.Err() == nil; {
		var data []byte
		select {
		case data = <-views:
		case <-time.After(silence):
			background.Go(func() { p.poll(watching, game, views) })
			continue
		}
		view := p.see(game, data)
		if view.Phase == protocol.PhaseOver {
			return
		}
		if view.Step <= step {
			continue
		}
		step = view.Step
		if command, moves := bot.Move(view, protocol.Normal, rand.Uint64()); moves {
			command.ID = "move-" + strconv.Itoa(step)
			background.Go(func() {
				bus.Pause(ctx, p.hall.thinking())
				p.send(ctx, game, command)
			})
		}
	}
}

func (p *player) see(game string, data []byte) (view protocol.View) {
	data = bytes.TrimSpace(data)
	if err := json.Unmarshal(data, &view); err != nil {
		p.hall.surprise("a view of %s: %v", game, err)
	}
	p.hall.note(game, func(g *promises.Game) {
		g.Sightings = append(g.Sightings, promises.Sighting{Player: p.ID, Version: view.Version, View: promises.Sum(data)})
	})
	return view
}

func (p *player) poll(ctx context.Context, game string, views chan<- []byte) {
	for range p.hall.urls {
		status, data := p.attempt(ctx, http.MethodGet, "/v1/games/"+game, nil)
		if status == http.StatusOK {
			offer(ctx, views, data)
		} else if status != 0 {
			p.hall.surprise("GET %s: %d %s", game, status, data)
		}
		if status != 0 {
			return
		}
	}
}

// stream reads views until its gateway ends it, or the player has gone to the other.
func (p *player) stream(ctx context.Context, game string, views chan<- []byte) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	gateway := p.gateway.Load()
	go func() {
		for bus.Pause(ctx, retryPause) && p.gateway.Load() == gateway {
		}
		stop()
	}()
	opening := time.AfterFunc(attemptTimeout, stop)
	reply, err := p.request(ctx, gateway, http.MethodGet, "/v1/games/"+game+"/stream", nil)
	opening.Stop()
	if err == nil {
		defer reply.Body.Close()
		p.readViews(ctx, game, bufio.NewReader(reply.Body), views)
	}
	p.gateway.CompareAndSwap(gateway, gateway+1)
}

func (p *player) readViews(ctx context.Context, game string, lines *bufio.Reader, views chan<- []byte) {
	event, newest := "", 0
	for line, err := lines.ReadBytes('\n'); err == nil; line, err = lines.ReadBytes('\n') {
		switch field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(": ")); {
		case string(field) == "event":
			event = string(value)
		case event != "view":
		case string(field) == "id":
			version, _ := strconv.Atoi(string(value))
			if version < newest {
				p.hall.surprise("a stream of %s went back from version %d to %d", game, newest, version)
			}
			newest = version
		case string(field) == "data":
			offer(ctx, views, value)
		}
	}
}

func offer(ctx context.Context, views chan<- []byte, view []byte) {
	select {
	case views <- view:
	case <-ctx.Done():
	}
}
