package gateway

import (
	"errors"
	"net/http"
	"time"
)

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// Events writes server-sent events.
type Events struct {
	out *outlet
}

// Send writes one event. Its id may be empty. Its data is one line, such as compact JSON.
func (e Events) Send(event, id string, data []byte) error {
	return e.send(event, id, func(buffer []byte) []byte { return append(buffer, data...) })
}

func (e Events) send(event, id string, appendData func([]byte) []byte) error {
	borrowed := borrow()
	defer buffers.Put(borrowed)
	buffer := append(append(*borrowed, "event: "...), event...)
	if id != "" {
		buffer = append(append(buffer, "\nid: "...), id...)
	}
	*borrowed = append(appendData(append(buffer, "\ndata: "...)), "\n\n"...)
	_, err := e.out.Write(*borrowed)
	return err
}

// ServeEvents answers with an event stream. It calls send at once and at every wake, so that a
// slow reader gets the latest state and nobody waits for it. The stream ends when send fails.
// It returns an error only if it has written nothing.
func (g *Gateway) ServeEvents(w http.ResponseWriter, r *http.Request, wake <-chan struct{}, send func(Events) error) error {
	l, err := g.openLine(CallerOf(r.Context()))
	if err != nil {
		return err
	}
	l.startEvents(w, r, send, func() {})
	for {
		select {
		case <-wake:
			l.push()
		case <-l.ctx.Done():
			return nil
		}
	}
}

func (l *line) startEvents(w http.ResponseWriter, r *http.Request, send func(Events) error, release func()) {
	w.Header().Set("Content-Type", EventStream)
	w.Header().Set("Cache-Control", "no-store, no-transform")
	// nginx buffers a reply unless it is told not to.
	w.Header().Set("X-Accel-Buffering", "no")
	// The reply lasts as long as its connection, so it needs no chunks.
	w.Header().Set("Transfer-Encoding", "identity")
	w.WriteHeader(http.StatusOK)
	if control := http.NewResponseController(w); r.Method != http.MethodHead && control.Flush() == nil {
		if conn, _, err := control.Hijack(); err == nil {
			l.attach(conn)
			l.start("sse", eventSpeaker{Events{l.out}, send}, release)
			return
		}
	}
	release()
	l.gateway.streams.close(l.stream)
}

type eventSpeaker struct {
	events Events
	send   func(Events) error
}

func (s eventSpeaker) sendNews() error { return s.send(s.events) }

func (s eventSpeaker) sendPing() error { return s.events.Send("ping", "", []byte("{}")) }

// listen only notices that the reader has gone.
func (s eventSpeaker) listen() error {
	ignored := make([]byte, 64)
	for {
		if _, err := s.events.out.Read(ignored); err != nil {
			return err
		}
	}
}

func (s eventSpeaker) hangUp(cause error) {
	if errors.Is(cause, errDraining) {
		_ = s.events.Send("reconnect", "", []byte("{}"))
	}
	if clog := s.events.out.clogged(); clog != nil {
		select {
		case <-clog:
		case <-time.After(closeTimeout):
		}
	}
	_ = s.events.out.Close()
}
