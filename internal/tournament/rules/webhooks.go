package rules

import (
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

const maxWebhooks = 10

var webhooks = topic{
	commands: []Command{
		{Type: protocol.DoAddWebhook, By: Organiser, OwnRoute: true, afterEnd: true, decide: (*State).addWebhook},
		{Type: protocol.DoRemoveWebhook, By: Organiser, OwnRoute: true, afterEnd: true, whileDown: true, decide: (*State).removeWebhook},
	},
	events: facts{&WebhookAdded{}, &WebhookRemoved{}},
}

// ErrNoWebhook is the refusal for one that was never added, or has been removed.
var ErrNoWebhook = protocol.Refuse(protocol.NotFound, "the tournament has no such webhook")

// Webhook is a receiver of the feed.
type Webhook struct {
	ID string `json:"id"`
	// Key is where its address and secret are stored, sealed with the key of By.
	Key    string                 `json:"key,omitempty"`
	By     string                 `json:"by,omitempty"`
	Format protocol.WebhookFormat `json:"format,omitempty"`
	Types  []protocol.FeedType    `json:"types,omitempty"`
	// Since is set for a series' copy. It is when the first of the series' webhooks was added.
	Since time.Time `json:"since,omitzero"`
	// Added and After are filled in by the state. It gets the events that follow the first After.
	Added time.Time `json:"added,omitzero"`
	After int       `json:"after,omitempty"`
}

// Webhook finds one by its ID.
func (s *State) Webhook(id string) (Webhook, bool) {
	for _, hook := range s.Webhooks {
		if hook.ID == id {
			return hook, true
		}
	}
	return Webhook{}, false
}

func (s *State) addWebhook(r request) (facts, error) {
	if r.Webhook == nil {
		return nil, protocol.Refuse(protocol.Malformed, "add_webhook needs a webhook")
	}
	if len(s.Webhooks) >= maxWebhooks {
		return nil, protocol.Because("too_many", "max", maxWebhooks).Refuse(protocol.Conflict, "a tournament has at most %d webhooks; remove one first", maxWebhooks)
	}
	return facts{&WebhookAdded{*r.Webhook}}, nil
}

func (s *State) removeWebhook(r request) (facts, error) {
	if r.Webhook != nil {
		if hook, found := s.Webhook(r.Webhook.ID); found {
			return facts{&WebhookRemoved{ID: hook.ID, Key: hook.Key, By: hook.By}}, nil
		}
	}
	return nil, ErrNoWebhook
}

// WebhookAdded has the feed's later events delivered.
type WebhookAdded struct{ Webhook }

func (*WebhookAdded) EventType() string { return "webhook_added" }

func (e *WebhookAdded) apply(s *State, at time.Time) {
	hook := e.Webhook
	hook.Added, hook.After = at, len(s.EventFeed)
	if !hook.Since.IsZero() {
		hook.After = s.FeedLengthAt(hook.Since)
	}
	s.Webhooks = append(s.Webhooks, hook)
}

// WebhookRemoved ends that. Key and By are the webhook's, so that its secrets can be shredded.
type WebhookRemoved struct {
	ID  string `json:"id"`
	Key string `json:"key"`
	By  string `json:"by"`
}

func (*WebhookRemoved) EventType() string { return "webhook_removed" }

func (e *WebhookRemoved) apply(s *State, _ time.Time) {
	s.Webhooks = slices.DeleteFunc(slices.Clone(s.Webhooks), func(hook Webhook) bool { return hook.ID == e.ID })
}
