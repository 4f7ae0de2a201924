package connections

import (
	"errors"
	"net/http"
	"time"
)

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// ServeEvents answers with a feed as server-sent events. It returns an error only if it has written nothing.
func (all *Set) ServeEvents(w http.ResponseWriter, r *http.Request, reader Reader, open Open) error {
	c, err := all.openOn(r.Context(), reader, open)
	if err == nil {
		c.serveEvents(w, r, eventSpeaker{c})
	}
	return err
}

// serveEvents takes the connection from the HTTP server, and returns at once. A connection that other
// requests share cannot be taken, and then it returns when the stream has ended.
func (c *connection) serveEvents(w http.ResponseWriter, r *http.Request, s speaker) {
	w.Header().Set("Content-Type", EventStream)
	w.Header().Set("Cache-Control", "no-store, no-transform")
	// nginx buffers a reply unless it is told not to.
	w.Header().Set("X-Accel-Buffering", "no")
	if r.ProtoMajor == 1 {
		// The reply lasts as long as its connection, so it needs no chunks.
		w.Header().Set("Transfer-Encoding", "identity")
	}
	w.WriteHeader(http.StatusOK)
	control := http.NewResponseController(w)
	if r.Method == http.MethodHead || control.Flush() != nil {
		c.end(nil)
		return
	}
	conn, _, err := control.Hijack()
	shared := err != nil
	if shared {
		conn = newReplyConn(w, r)
	}
	c.attach(conn)
	c.start("sse", s)
	if shared {
		_, _ = conn.Read(nil)
	}
}

type eventSpeaker struct{ *connection }

func (eventSpeaker) appendHead(buffer []byte, _, event, id string) []byte {
	buffer = append(append(buffer, "event: "...), event...)
	if id != "" {
		buffer = append(append(buffer, "\nid: "...), id...)
	}
	return append(buffer, "\ndata: "...)
}

func (eventSpeaker) appendTail(buffer []byte) []byte { return append(buffer, "\n\n"...) }

func (s eventSpeaker) send(message []byte) error {
	_, err := s.out.Write(message)
	return err
}

func (s eventSpeaker) sendPing() error { return s.send([]byte("event: ping\ndata: {}\n\n")) }

// listen only notices that the reader has gone.
func (s eventSpeaker) listen() error {
	ignored := make([]byte, 64)
	for {
		if _, err := s.out.Read(ignored); err != nil {
			return err
		}
	}
}

func (s eventSpeaker) hangUp(cause error) {
	if errors.Is(cause, errDraining) {
		_ = s.send([]byte("event: reconnect\ndata: {}\n\n"))
	}
	if clog := s.out.Clogged(); clog != nil {
		select {
		case <-clog:
		case <-time.After(closeTimeout):
		}
	}
	_ = s.out.Close()
}
