package gateway

import (
	"errors"
	"net/http"
	"sync"
	"time"
)

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// buffers are borrowed for one write, so that an idle stream holds none.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Events writes server-sent events.
type Events struct {
	w       http.ResponseWriter
	control *http.ResponseController
}

// Send writes one event. Its id may be empty. Its data is one line, such as compact JSON.
func (e Events) Send(event, id string, data []byte) error {
	return e.send(event, id, func(buffer []byte) []byte { return append(buffer, data...) })
}

func (e Events) send(event, id string, appendData func([]byte) []byte) error {
	borrowed, _ := buffers.Get().(*[]byte)
	defer buffers.Put(borrowed)
	buffer := append(append((*borrowed)[:0], "event: "...), event...)
	if id != "" {
		buffer = append(append(buffer, "\nid: "...), id...)
	}
	*borrowed = append(appendData(append(buffer, "\ndata: "...)), "\n\n"...)
	_ = e.control.SetWriteDeadline(time.Now().Add(writeTimeout))
	if _, err := e.w.Write(*borrowed); err != nil {
		return err
	}
	return e.control.Flush()
}

// ServeEvents answers with an event stream. It calls send at once and at every wake, so that a
// slow reader gets the latest state and nobody waits for it. The stream ends when send fails.
// It returns an error only if it has written nothing.
func (g *Gateway) ServeEvents(w http.ResponseWriter, r *http.Request, wake <-chan struct{}, send func(Events) error) error {
	s, err := g.streams.open(r.Context(), CallerOf(r.Context()))
	if err != nil {
		return err
	}
	defer g.streams.close(s)
	open := g.Telemetry.Connections.WithLabelValues("sse")
	open.Inc()
	defer open.Dec()

	w.Header().Set("Content-Type", EventStream)
	w.Header().Set("Cache-Control", "no-store, no-transform")
	// nginx buffers a reply unless it is told not to.
	w.Header().Set("X-Accel-Buffering", "no")
	events := Events{w, http.NewResponseController(w)}
	if r.Method == http.MethodHead || events.control.Flush() != nil {
		return nil
	}
	err = g.pump(s, wake, func() error { return send(events) }, func() error { return events.Send("ping", "", []byte("{}")) })
	if errors.Is(err, errDraining) {
		_ = events.Send("reconnect", "", []byte("{}"))
	}
	_ = events.control.SetWriteDeadline(time.Now().Add(time.Second))
	return nil
}
