//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/coder/websocket"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

// pushedPages are today's. traffic.json lists what they send, and tests hold both them and the real pages to it.
type pushedPages struct {
	*entrant

	mu      sync.Mutex
	socket  *websocket.Conn
	table   context.Context
	answers chan []byte

	following sync.Mutex
	followers map[string]int
}

func (p *pushedPages) connect(ctx context.Context) {
	answers := make(chan []byte, 4)
	socket := p.listen(ctx, "/v1/socket", p.token, func(frame []byte) {
		switch stringAfter(frame, `"type":"`) {
		case "table":
			p.called(stringAfter(frame, `"game":"`))
		case "view":
			p.mu.Lock()
			page := p.table
			p.mu.Unlock()
			p.saw(page, frame)
		case "ack", "error":
			answers <- bytes.Clone(frame)
		case "refused":
			go p.subscribeAgain(ctx, string(frame))
		}
	})
	p.mu.Lock()
	p.socket, p.answers = socket, answers
	p.mu.Unlock()
	p.follow(ctx, "me")
}

func (p *pushedPages) write(kind, topic string, command *protocol.Command) {
	p.count(kind + " " + topic)
	frame, _ := json.Marshal(struct {
		Type    string            `json:"type"`
		Topic   string            `json:"topic"`
		Command *protocol.Command `json:"command,omitempty"`
	}{kind, topic, command})
	p.mu.Lock()
	socket := p.socket
	p.mu.Unlock()
	if socket != nil {
		_ = socket.Write(context.Background(), websocket.MessageText, frame)
	}
}

// follow subscribes until ctx ends. As on a page, a topic that is followed again meanwhile is not left.
func (p *pushedPages) follow(ctx context.Context, topic string) {
	p.following.Lock()
	defer p.following.Unlock()
	p.followers[topic]++
	p.write("subscribe", topic, nil)
	context.AfterFunc(ctx, func() {
		p.following.Lock()
		defer p.following.Unlock()
		p.followers[topic]--
		if p.followers[topic] == 0 && topic != "me" {
			p.write("unsubscribe", topic, nil)
		}
	})
}

// subscribeAgain does as a page whose topic was refused for a cause that may pass.
func (p *pushedPages) subscribeAgain(ctx context.Context, refusal string) {
	if stringAfter([]byte(refusal), `"code":"`) != string(protocol.Unavailable) {
		p.check(ctx, errors.New(refusal))
		return
	}
	topic := stringAfter([]byte(refusal), `"topic":"`)
	if !p.isTurnedAway(ctx, time.Second+rand.N(time.Second)) {
		return
	}
	p.following.Lock()
	defer p.following.Unlock()
	if p.followers[topic] > 0 {
		p.write("subscribe", topic, nil)
	}
}

func (p *pushedPages) showTournament(ctx context.Context) {
	p.get(ctx, p.path(), p.token)
	p.get(ctx, "/v1/me", p.token)
	p.follow(ctx, "tournament/"+p.id)
	p.follow(ctx, "standings/"+p.id)
	p.get(ctx, p.path()+"/standings?limit=25", p.token)
}

func (p *pushedPages) showEventChat(ctx context.Context) { p.follow(ctx, "event-chat/"+p.id) }

func (p *pushedPages) showTable(ctx context.Context, game string) func() {
	p.mu.Lock()
	p.table = ctx
	p.mu.Unlock()
	playing, over := context.WithCancel(ctx)
	p.follow(ctx, "table/"+game)
	p.follow(playing, "bulletin/"+p.id)
	return func() {
		over()
		p.follow(ctx, "tournament/"+p.id)
		if rand.N(historyOneIn) == 0 {
			p.get(ctx, "/v1/games/"+game+"/history", p.token)
		}
		p.get(ctx, p.path()+"/tables?"+p.placeQuery(), p.token)
	}
}

func (p *pushedPages) send(ctx context.Context, game string, command protocol.Command) (int, error) {
	p.mu.Lock()
	answers := p.answers
	p.mu.Unlock()
	p.write("command", "table/"+game, &command)
	for {
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case answer := <-answers:
			switch code := stringAfter(answer, `"code":"`); {
			case stringAfter(answer, `"id":"`) != command.ID:
			case code == "":
				return numberAfter(answer, `"version":`), nil
			case code == string(protocol.Unavailable):
				return p.post(ctx, game, command)
			default:
				return 0, errors.New(string(answer))
			}
		}
	}
}

// polledPages are those of format 1, the baseline.
type polledPages struct{ *entrant }

// pollsSeldomAbove is the number of entrants above which those pages ask less often.
const pollsSeldomAbove = 1000

func (p polledPages) connect(ctx context.Context) {
	go p.stream(ctx, "/v1/me/stream", p.token, func(data []byte) { p.called(stringAfter(data, `"game":"`)) })
}

func (p polledPages) poll(ctx context.Context, usual, inACrowd time.Duration, hear func(tournament []byte)) {
	pause := func() time.Duration {
		if p.entrants > pollsSeldomAbove {
			return inACrowd + rand.N(inACrowd)
		}
		return usual
	}
	for more := true; more; more = bus.Pause(ctx, pause()) {
		hear(p.get(ctx, p.path(), p.token))
	}
}

func (p polledPages) showTournament(ctx context.Context) {
	shown := 0
	go p.poll(ctx, 1500*time.Millisecond, 5*time.Second, func(tournament []byte) {
		if shown < numberAfter(tournament, `"version":`) {
			shown = numberAfter(p.get(ctx, p.path()+"/standings?limit=25", p.token), `"version":`)
		}
	})
}

func (p polledPages) showTable(ctx context.Context, game string) func() {
	path := "/v1/games/" + game
	playing, over := context.WithCancel(ctx)
	p.saw(ctx, p.get(ctx, path, p.token))
	go p.poll(playing, 5*time.Second, 30*time.Second, func([]byte) {})
	go p.get(ctx, path+"/chat?limit=100", p.token)
	p.listen(ctx, path+"/socket", p.token, func(frame []byte) {
		if bytes.HasPrefix(frame, []byte(`{"type":"view"`)) {
			p.saw(ctx, frame)
		}
	})
	p.get(ctx, path+"/chat?limit=100", p.token)
	return func() {
		over()
		p.get(ctx, path+"/history", p.token)
		p.poll(ctx, 1500*time.Millisecond, 5*time.Second, func([]byte) {})
	}
}

func (p polledPages) send(ctx context.Context, game string, command protocol.Command) (int, error) {
	return p.post(ctx, game, command)
}

// showEventChat does nothing, as the released pages had no such chat.
func (polledPages) showEventChat(context.Context) {}
