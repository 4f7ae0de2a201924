//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// A page plays a game's ending out for up to endingPlays, and shows the result for linger before the
// next table takes the screen.
const endingPlays, linger = 10 * time.Second, 4 * time.Second

// entrant is one person with a phone.
type entrant struct {
	*event
	token string
	pages *pages

	mu sync.Mutex
	// online ends when the phone drops, and page when it leaves the page too.
	online, page      context.Context
	drop, leave       context.CancelFunc
	calledTo          map[string]bool
	game              string
	sitting           *sitting
	gameOver          func()
	step              int
	round, table      int
	arrived, willDrop bool
	entered           bool
	endedAt           time.Time
}

func (e *event) enter(number int) error {
	e.get(e.ctx, "/v1/time", "")
	_, err := e.ask(e.ctx, http.MethodPost, "/v1/cookie/tokens", "", nil)
	e.check(e.ctx, err)
	data, err := e.ask(e.ctx, http.MethodPost, "/v1/players", "", map[string]string{"name": fmt.Sprint("Entrant ", number)})
	if err != nil {
		return err
	}
	p := &entrant{event: e, token: stringAfter(data, `"token":"`), calledTo: map[string]bool{}, leave: func() {}}
	p.pages = &pages{entrant: p, followers: map[string]int{}}
	_, err = e.ask(e.ctx, http.MethodPut, "/v1/cookie", "", map[string][]string{"tokens": {p.token}})
	e.check(e.ctx, err)
	p.comeOnline()
	data, err = e.ask(e.ctx, http.MethodPost, e.path()+"/commands", p.token, map[string]string{"type": "join", "id": ids.New()})
	e.get(e.ctx, fmt.Sprintf("%s?min_version=%d", e.path(), numberAfter(data, `"version":`)), p.token)
	p.mu.Lock()
	p.entered = true
	page := p.page
	p.mu.Unlock()
	p.pages.showEventChat(page)
	return err
}

func stringAfter(data []byte, key string) string {
	_, rest, _ := bytes.Cut(data, []byte(key))
	text, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(text)
}

func (p *entrant) comeOnline() {
	p.mu.Lock()
	p.online, p.drop = context.WithCancel(p.ctx)
	online, game := p.online, p.game
	p.mu.Unlock()
	p.pages.connect(online)
	p.show(game)
}

// show goes to a table, or with no game to the tournament's page.
func (p *entrant) show(game string) {
	p.mu.Lock()
	p.leave()
	p.page, p.leave = context.WithCancel(p.online)
	page := p.page
	if game != p.game {
		p.game, p.arrived, p.willDrop, p.endedAt = game, false, rand.N(dropOneIn) == 0, time.Time{}
	}
	p.sitting, p.step = nil, -1
	entered := p.entered
	p.mu.Unlock()
	if game == "" {
		p.pages.showTournament(page)
		if entered {
			p.pages.showEventChat(page)
		}
		return
	}
	over := p.pages.showTable(page, game)
	context.AfterFunc(p.ended(page), over)
}

// ended gives a context that ends when the page shows its game's end.
func (p *entrant) ended(page context.Context) context.Context {
	ended, end := context.WithCancel(context.WithoutCancel(page))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.gameOver = end
	if !p.endedAt.IsZero() {
		end()
	}
	return ended
}

func (p *entrant) called(game string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if game == "" || p.calledTo[game] {
		return
	}
	p.calledTo[game] = true
	wait := time.Duration(0)
	if p.game != "" {
		wait = linger
		if !p.endedAt.IsZero() {
			wait -= max(time.Since(p.endedAt)-endingPlays, 0)
		}
	}
	time.AfterFunc(wait, func() { p.show(game) })
}

// saw takes a view, of which it reads only the head and, once a step, the legal moves.
func (p *entrant) saw(page context.Context, view []byte) {
	seen, now := readHead(view), time.Now()
	p.mu.Lock()
	defer p.mu.Unlock()
	if page != p.page || page.Err() != nil || stringAfter(view, `"game":"`) != p.game {
		return
	}
	p.noteSighting(seen, view, now)
	if seen.step == p.step {
		return
	}
	p.step = seen.step
	var you protocol.You
	_, private, _ := bytes.Cut(view, []byte(`"you":`))
	_ = json.NewDecoder(bytes.NewReader(private)).Decode(&you)
	game := p.game
	switch {
	case seen.phase == protocol.PhaseOver && p.endedAt.IsZero():
		p.endedAt = now
		if p.gameOver != nil {
			p.gameOver()
		}
		if rand.N(standingsOneIn) == 0 {
			p.after(page, func() { p.show("") })
		}
	case p.willDrop && seen.step > 1:
		p.willDrop = false
		p.drop()
		p.after(p.ctx, p.comeOnline)
	case you.Legal != nil && you.Move == nil:
		p.after(page, func() { p.move(page, game, legalMove(seen, you.Legal)) })
	}
}

func (p *entrant) placeQuery() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return fmt.Sprintf("round=%d&table=%d", p.round, p.table)
}

// after acts after a person's pause.
func (p *entrant) after(ctx context.Context, act func()) {
	time.AfterFunc(p.longestPause/6+rand.N(p.longestPause*5/6), func() {
		if ctx.Err() == nil {
			act()
		}
	})
}

func (p *entrant) noteSighting(seen head, view []byte, now time.Time) {
	e := p.event
	e.mu.Lock()
	defer e.mu.Unlock()
	if !p.arrived {
		_, origin, _ := bytes.Cut(view, []byte(`"origin":`))
		p.round, p.table = numberAfter(origin, `"round":`), numberAfter(origin, `"table":`)
		p.arrived, e.arrivals[p.round] = true, append(e.arrivals[p.round], now)
	}
	if e.games[p.game] == nil {
		e.games[p.game] = &gameTimes{sent: map[int]time.Time{}, phases: map[int]bool{}}
	}
	if p.sitting == nil {
		p.sitting = &sitting{from: seen.version}
		e.games[p.game].sittings = append(e.games[p.game].sittings, p.sitting)
	} else if seen.step != p.step {
		e.games[p.game].phases[seen.version] = true
	}
	for p.sitting.from+len(p.sitting.seenAt) <= seen.version {
		p.sitting.seenAt = append(p.sitting.seenAt, now)
	}
}

func (p *entrant) move(page context.Context, game string, command protocol.Command) {
	if rand.N(chatOneIn) == 0 {
		_, err := p.pages.send(page, game, protocol.Command{ID: ids.New(), Type: protocol.Say, Text: "Somebody has to build"})
		p.check(page, err)
	}
	sent := time.Now()
	version, err := p.pages.send(page, game, command)
	e := p.event
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case err == nil:
		e.games[game].sent[version], e.acks = sent, append(e.acks, time.Since(sent))
	case page.Err() == nil:
		e.missed, e.firstMiss = e.missed+1, cmp.Or(e.firstMiss, err)
	}
}

func (p *entrant) post(ctx context.Context, game string, command protocol.Command) (int, error) {
	data, err := p.ask(ctx, http.MethodPost, "/v1/games/"+game+"/commands", p.token, command)
	return numberAfter(data, `"version":`), err
}

// listen hands on each frame of a socket until ctx ends, and returns the socket once it is open.
func (e *event) listen(ctx context.Context, path, token string, hear func(frame []byte)) *websocket.Conn {
	e.count("SOCKET " + path)
	options := &websocket.DialOptions{Subprotocols: []string{"hellapagos.v1"}}
	if token != "" {
		options.Subprotocols = append(options.Subprotocols, "bearer."+token)
	}
	conn, reply, err := websocket.Dial(ctx, e.url+path, options) //nolint:bodyclose // Dial closes it
	if err != nil && reply != nil && e.waitsToRetry(ctx, reply) {
		return e.listen(ctx, path, token, hear)
	}
	if err != nil {
		e.check(ctx, err)
		return nil
	}
	conn.SetReadLimit(-1)
	context.AfterFunc(ctx, func() { _ = conn.CloseNow() })
	go func() {
		var frame bytes.Buffer
		for {
			frame.Reset()
			_, reader, err := conn.Reader(context.Background())
			if err == nil {
				_, err = frame.ReadFrom(reader)
			}
			if err != nil {
				e.check(ctx, err)
				return
			}
			hear(frame.Bytes())
		}
	}()
	return conn
}
