// Package live gives a tournament's pages their topics. It adds each reader's own part to what the projector pushes for all.
package live

import (
	"context"
	"encoding/json"
	"time"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/follow"
	"hellapagos/internal/tournament/service"
)

const (
	// A headline reaches 10,000 readers a second.
	headlinePerReader = 100 * time.Microsecond
	// All else reaches 1,000 a second, so that any crowd costs the same, and a quarter of that in an overload.
	changePerReader  = time.Millisecond
	overloadSlowdown = 4
)

var errNotInChat = protocol.Refuse(protocol.NotSeated, "an event's chat is for its entrants and organisers, while it is on")

type topics struct{ gw *gateway.Gateway }

// Mount adds the topics.
func Mount(gw *gateway.Gateway) {
	t := topics{gw}
	hub := &follow.Hub[service.Followed, service.Picture, *reader]{Gateway: gw, Topic: service.Pushes, Pace: t.pace, Tell: t.tell}
	for _, part := range []service.Part{service.BulletinPart, service.WholePart, service.StandingsPart, service.ChatPart} {
		gw.AddTopic(string(part), func(ctx context.Context, caller gateway.Caller, id string, notify func()) (_ connections.Feed, err error) {
			r := &reader{part: part, player: caller.ID, notify: notify}
			r.leave, err = hub.Join(ctx, service.Followed{Tournament: id, Part: part}, r)
			return r, err
		})
	}
}

func (t topics) pace(f service.Followed, told, latest *service.Picture, readers int) time.Duration {
	switch {
	case told.Headline != latest.Headline:
		return time.Duration(readers) * headlinePerReader
	case f.Part == service.BulletinPart && told.Gist == latest.Gist && told.Edition == latest.Edition:
		return follow.Never
	case t.gw.Overloaded():
		return time.Duration(readers) * changePerReader * overloadSlowdown
	}
	return time.Duration(readers) * changePerReader
}

func (t topics) tell(ctx context.Context, f service.Followed, latest *service.Picture, readers []*reader) {
	t.gw.AwaitSeating(ctx)
	if err := t.askOwnParts(ctx, f, latest, readers); err != nil {
		// Pages then ask for themselves, and subscribe again if the cause may pass.
		for _, r := range readers {
			r.refuse(protocol.AsRefusal(err))
		}
		return
	}
	for _, r := range readers {
		switch {
		case f.Part == service.ChatPart && !r.you.InChat:
			r.refuse(errNotInChat)
		case r.Eager():
			t.tellOrganiser(ctx, f, *latest, r)
		default:
			r.offer(latest)
		}
	}
}

// askOwnParts asks, in one request, about those readers whose own part may have changed since it was last asked for.
func (t topics) askOwnParts(ctx context.Context, f service.Followed, latest *service.Picture, readers []*reader) error {
	question := service.Readers{Question: service.Question{Tournament: f.Tournament}}
	if f.Part != service.ChatPart {
		question.MinVersion = latest.Version
	}
	var asked []*reader
	for _, r := range readers {
		if r.mayHaveChanged(latest.Mark) {
			asked, question.Players = append(asked, r), append(question.Players, r.player)
		}
	}
	if len(asked) == 0 {
		return nil
	}
	yous, err := service.Ask(ctx, t.gw.Bus, service.Yous, question)
	for i, you := range yous {
		asked[i].you, asked[i].youAt = you, latest.Mark
	}
	return err
}

// tellOrganiser shows more of the plan. It sends the tournament again when a report is filed, upon which a console reloads its lists.
func (t topics) tellOrganiser(ctx context.Context, f service.Followed, own service.Picture, r *reader) {
	shown, err := service.Ask(ctx, t.gw.Bus, service.Overview, service.Question{Tournament: f.Tournament, By: r.player})
	if err != nil {
		r.refuse(protocol.AsRefusal(err))
		return
	}
	if r.offered != nil && r.offered.Reported != own.Reported {
		r.offered = nil
	}
	shown.You = nil
	own.Data, _ = json.Marshal(shown)
	r.offer(&own)
}
