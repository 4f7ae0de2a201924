// Package live pushes a tournament to the pages that follow it. A gateway asks about each tournament once
// for all of its readers, and encodes once what is the same for all.
package live

import (
	"bytes"
	"context"
	"sync"
	"time"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
)

// topic is how much of a tournament a reader follows.
type topic string

const (
	// bulletin is the tournament, sent only when its headline changes. It is for a player at a table.
	bulletin topic = "bulletin"
	// whole is the tournament, with its counts and the reader's rank kept up to date.
	whole topic = "tournament"
	// standings is the first page of the standings.
	standings topic = "standings"
	// eventChat is the latest messages of the event's chat.
	eventChat topic = "event-chat"
)

// hub has a watcher for each tournament that has readers in this gateway.
type hub struct {
	gateway *gateway.Gateway

	// mu also guards each watcher's readers.
	mu       sync.Mutex
	watchers map[string]*watcher
}

// Mount adds the topics.
func Mount(gw *gateway.Gateway) {
	h := &hub{gateway: gw, watchers: map[string]*watcher{}}
	for _, kind := range []topic{bulletin, whole, standings, eventChat} {
		gw.AddTopic(string(kind), func(_ context.Context, caller gateway.Caller, id string, notify func()) (connections.Feed, error) {
			return h.add(id, &reader{topic: kind, player: caller.ID, notify: notify}), nil
		})
	}
}

func (h *hub) add(id string, r *reader) *reader {
	h.mu.Lock()
	defer h.mu.Unlock()
	r.watcher = h.watchers[id]
	if r.watcher == nil {
		ctx, stop := context.WithCancel(context.Background())
		r.watcher = &watcher{hub: h, id: id, stop: stop, readers: map[*reader]struct{}{}, joined: make(chan struct{}, 1)}
		h.watchers[id] = r.watcher
		go r.watcher.run(ctx)
	}
	r.watcher.readers[r] = struct{}{}
	connections.Wake(r.watcher.joined)
	return r
}

// reader is one page's feed of a tournament.
type reader struct {
	topic   topic
	player  string
	notify  func()
	watcher *watcher

	// Only the watcher uses these. They say how things stood when the reader was last brought up to date.
	seen      moment
	seenAt    time.Time
	organiser bool
	gist, you []byte

	mu      sync.Mutex
	unsent  [][]byte
	refusal error
}

// offer sends a tournament, unless it would tell the reader nothing that they should hear now.
func (r *reader) offer(shared encoded, you []byte) {
	gist := shared.whole
	if r.topic == bulletin {
		gist = shared.withoutCounts
	}
	if bytes.Equal(gist, r.gist) && bytes.Equal(you, r.you) {
		return
	}
	r.gist, r.you = gist, you
	if you == nil {
		r.send(shared.whole)
	} else {
		r.send(shared.whole[:len(shared.whole)-1], []byte(`,"you":`), you, []byte("}"))
	}
}

// send replaces whatever has not been delivered yet.
func (r *reader) send(parts ...[]byte) {
	r.mu.Lock()
	r.unsent = parts
	r.mu.Unlock()
	r.notify()
}

func (r *reader) refuse(refusal error) {
	r.mu.Lock()
	r.refusal = refusal
	r.mu.Unlock()
	r.notify()
}

// Deliver implements connections.Feed.
func (r *reader) Deliver(events connections.Events) error {
	r.mu.Lock()
	unsent, refusal := r.unsent, r.refusal
	r.unsent = nil
	r.mu.Unlock()
	if refusal != nil || unsent == nil {
		return refusal
	}
	if r.topic == standings || r.topic == eventChat {
		return events.Send(string(r.topic), "", unsent...)
	}
	return events.Send("tournament", "", unsent...)
}

// Close implements connections.Feed.
func (r *reader) Close() {
	w := r.watcher
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	delete(w.readers, r)
	if len(w.readers) == 0 {
		w.stop()
		delete(w.hub.watchers, w.id)
	}
}
