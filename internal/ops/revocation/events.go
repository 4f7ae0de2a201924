package revocation

import (
	"context"
	"encoding/json"
	"fmt"

	"hellapagos/internal/events"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/tournament/rules"
)

// listed is a type of event that goes on the list.
type listed struct {
	kind, eventType string
	empty           func() events.Event
	handler         func(add func(context.Context, Entry) error) reactor.Handler
}

var allListed = []listed{
	// Reports are not listed, so neither is their closing.
	list(decider.Moderation, func(line *sanction.Acted) bool { return line.Report == "" }),
	list[sanction.Erased](decider.Moderation, nil),
	list[sanction.SignedOut](decider.Moderation, nil),
	list[sanction.KeyRevoked](decider.Moderation, nil),
	list[sanction.SignInRemoved](decider.Moderation, nil),
	list[sanction.CasterLinkRevoked](decider.Moderation, nil),
	list[rules.LinkReissued](decider.Tournament, nil),
	list[rules.OrganisersChanged](decider.Tournament, nil),
	list[rules.WebhookRemoved](decider.Tournament, nil),
}

// list takes the events that pass a check, or all if that is nil.
func list[Fields any, Event interface {
	*Fields
	events.Event
}](kind string, check func(Event) bool) listed {
	eventType := Event(new(Fields)).EventType()
	wanted := func(event Event) bool { return check == nil || check(event) }
	return listed{
		kind: kind, eventType: eventType,
		empty: func() events.Event { return Event(new(Fields)) },
		handler: func(add func(context.Context, Entry) error) reactor.Handler {
			return reactor.When("list-revocation", wanted, func(ctx context.Context, cause reactor.Cause[Event]) error {
				data, _ := json.Marshal(cause.Event) // It was read from JSON.
				return add(ctx, Entry{decider.Key{Kind: kind, ID: cause.ID}, cause.At, eventType, data, cause.Position})
			})
		},
	}
}

// Handlers pass each revocation to add. No request waits for them, so a ban works while the list is out of reach.
func Handlers(add func(context.Context, Entry) error) (handlers []reactor.Handler) {
	for _, one := range allListed {
		handlers = append(handlers, one.handler(add).Unawaited())
	}
	return handlers
}

func (e Entry) decode() (events.Event, error) {
	for _, one := range allListed {
		if one.kind == e.Log.Kind && one.eventType == e.Type && ids.Valid(e.Log.ID) {
			event := one.empty()
			return event, json.Unmarshal(e.Event, event)
		}
	}
	return nil, fmt.Errorf("this release knows no revocation %.40q of %.80q", e.Type, e.Log)
}
