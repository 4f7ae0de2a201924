package webhooks

import (
	"net/http"
	"time"

	"hellapagos/internal/pipeline/outbound"
	"hellapagos/internal/protocol"
)

const (
	listedDeliveries = 10
	// The wait after a failure is a quarter of the time since the first, within these bounds.
	shortestWait, longestWait = time.Second, 10 * time.Minute
	// A receiver is given up after so long and so many attempts, which keeps our own outage from counting against it.
	giveUpAfter    = 24 * time.Hour
	giveUpFailures = 50
)

// progress is how far a webhook has come.
type progress struct {
	// Done is the ID of the last event that was delivered, or was not wanted.
	Done int `json:"done,omitempty"`
	// DoneAt is that event's time.
	DoneAt time.Time `json:"done_at,omitzero"`
	// Failures counts the attempts at the next event.
	Failures     int       `json:"failures,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	RetryAt      time.Time `json:"retry_at,omitzero"`
	Off          bool      `json:"off,omitempty"`
	// Deliveries are newest first.
	Deliveries []protocol.WebhookDelivery `json:"deliveries,omitempty"`
}

// attempt is what became of one event.
type attempt struct {
	delivery   protocol.WebhookDelivery
	retryAfter time.Duration
}

func deliveryOf(event protocol.FeedEvent, outcome outbound.Outcome) protocol.WebhookDelivery {
	return protocol.WebhookDelivery{
		Event: event.ID, Type: event.Type, At: time.Now().UTC().Truncate(time.Millisecond),
		Delivered: outcome.Accepted(), Status: outcome.Status, Failure: string(outcome.Failure),
	}
}

func (p *progress) list(delivery protocol.WebhookDelivery) {
	p.Deliveries = append([]protocol.WebhookDelivery{delivery}, p.Deliveries[:min(len(p.Deliveries), listedDeliveries-1)]...)
}

// moveOn forgets the failures of the event that was next.
func (p *progress) moveOn() { *p = progress{Done: p.Done, DoneAt: p.DoneAt, Deliveries: p.Deliveries} }

func (p *progress) note(a attempt) {
	p.list(a.delivery)
	if a.delivery.Delivered {
		p.moveOn()
		return
	}
	if p.Failures == 0 {
		p.FailingSince = a.delivery.At
	}
	p.Failures++
	failingFor := a.delivery.At.Sub(p.FailingSince)
	p.RetryAt = a.delivery.At.Add(min(max(failingFor/4, a.retryAfter, shortestWait), longestWait))
	// Standard Webhooks has a receiver say with 410 that it wants no more.
	p.Off = a.delivery.Status == http.StatusGone || failingFor >= giveUpAfter && p.Failures >= giveUpFailures
}
