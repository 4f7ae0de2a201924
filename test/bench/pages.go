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

	"hellapagos/internal/protocol"
)

// pages are how the web client talks to the server, each until its ctx ends. traffic.json lists what they send, and tests hold both them and the real pages to it.
type pages struct {
	*entrant

	mu      sync.Mutex
	socket  *websocket.Conn
	table   context.Context
	answers chan []byte

	following sync.Mutex
	followers map[string]int
}

func (p *pages) connect(ctx context.Context) {
	answers := make(chan []byte, 4)
	socket := p.listen(ctx, "/v1/socket", p.token, func(frame []byte) {
		if bytes.Contains(frame, []byte(`"topic":"table/`)) {
			p.playersBytes.Add(int64(len(frame)))
		}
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

func (p *pages) write(kind, topic string, command *protocol.Command) {
	p.count(kind + " " + topic)
	frame, _ := json.Marshal(p.frame(kind, topic, command))
	p.mu.Lock()
	socket := p.socket
	p.mu.Unlock()
	if socket != nil {
		_ = socket.Write(context.Background(), websocket.MessageText, frame)
	}
}

// follow subscribes until ctx ends. As on a page, a topic that is followed again meanwhile is not left.
func (p *pages) follow(ctx context.Context, topic string) {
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
func (p *pages) subscribeAgain(ctx context.Context, refusal string) {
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

func (p *pages) showTournament(ctx context.Context) {
	p.get(ctx, p.path(), p.token)
	p.get(ctx, "/v1/me", p.token)
	p.follow(ctx, "tournament/"+p.id)
	p.follow(ctx, "standings/"+p.id)
	p.get(ctx, p.path()+"/standings?limit=25", p.token)
}

func (p *pages) showEventChat(ctx context.Context) { p.follow(ctx, "event-chat/"+p.id) }

func (p *pages) showTable(ctx context.Context, game string) func() {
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

func (p *pages) send(ctx context.Context, game string, command protocol.Command) (int, error) {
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
