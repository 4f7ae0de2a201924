package connections

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"hellapagos/internal/pipeline/nonblocking"
	"hellapagos/internal/protocol"
)

const (
	subprotocol = "hellapagos.v1"
	// MaxFrameBytes is the most that a client's frame holds.
	MaxFrameBytes = 64 << 10
	// maxSkippedBytes is the largest frame that is refused with an error. A larger one closes the socket.
	maxSkippedBytes = 16 * MaxFrameBytes
	// readBufferBytes holds all that a page sends as it goes to a table.
	readBufferBytes = 512

	statusServiceRestart ws.StatusCode = 1012
)

// webSocket speaks the protocol on a connection. Its library was chosen for keeping next to nothing for each.
type webSocket struct {
	*connection
	arrived *bufio.Reader
	frames  wsutil.Reader
	// header is room for send.
	header [ws.MaxHeaderSize]byte
	// heardOut is closed once no more is read.
	heardOut chan struct{}
}

// accept answers the request, whether or not it can be upgraded. The gateway has checked its origin.
func (s *webSocket) accept(w http.ResponseWriter, r *http.Request, speaker speaker) {
	upgrader := ws.HTTPUpgrader{Header: w.Header(), Protocol: func(offered string) bool { return offered == subprotocol }}
	conn, held, _, err := upgrader.Upgrade(r, w)
	if err != nil {
		if conn != nil {
			w.WriteHeader(http.StatusBadRequest)
			_ = conn.Close()
		}
		s.end(err)
		return
	}
	w.WriteHeader(http.StatusSwitchingProtocols)
	s.attach(conn)
	// The HTTP server's buffer is far larger than ours, and is let go.
	var source io.Reader = conn
	if early, _ := held.Peek(held.Reader.Buffered()); len(early) > 0 {
		source = io.MultiReader(bytes.NewReader(bytes.Clone(early)), conn)
	}
	s.arrived, s.heardOut = bufio.NewReaderSize(source, readBufferBytes), make(chan struct{})
	s.frames = wsutil.Reader{Source: s.arrived, State: ws.StateServerSide, MaxMessageSize: maxSkippedBytes, OnIntermediate: s.answerControl}
	s.start("websocket", speaker)
}

// answerControl answers a ping, or a close that is not itself the answer to ours.
func (s *webSocket) answerControl(header ws.Header, payload io.Reader) error {
	var answer bytes.Buffer
	err := wsutil.ControlFrameHandler(&answer, ws.StateServerSide)(header, payload)
	s.mu.Lock()
	defer s.mu.Unlock()
	if answer.Len() == 0 || s.ctx.Err() != nil {
		return err
	}
	_, unsent := s.out.Write(answer.Bytes())
	return cmp.Or(err, unsent)
}

// eachFrame lends take each frame, cut off one byte past MaxFrameBytes. One that looks like a command waits for the tick unread.
func (s *webSocket) eachFrame(looksLikeCommand func([]byte) bool, take func([]byte)) (err error) {
	defer close(s.heardOut)
	readArrived := func() {
		for more := true; more; more = err == nil && s.arrived.Buffered() > 0 {
			err = s.readFrame(looksLikeCommand, take)
		}
	}
	for err == nil {
		if _, err = s.arrived.Peek(1); err == nil {
			s.set.onWorker(readArrived)
		}
	}
	return err
}

func (s *webSocket) readFrame(looksLikeCommand func([]byte) bool, take func([]byte)) error {
	header, err := s.frames.NextFrame()
	if err != nil {
		return err
	}
	if header.OpCode.IsControl() {
		return s.answerControl(header, &s.frames)
	}
	borrowed := nonblocking.Borrow()
	defer nonblocking.GiveBack(borrowed)
	buffer := bytes.NewBuffer(*borrowed)
	_, err = buffer.ReadFrom(io.LimitReader(&s.frames, MaxFrameBytes+1))
	if *borrowed = buffer.Bytes(); err == nil && len(*borrowed) > MaxFrameBytes {
		err = s.frames.Discard()
	}
	if looksLikeCommand(*borrowed) {
		s.set.config.AwaitTick()
	}
	// A socket that is being closed, as after a ban, takes no more commands.
	if err == nil && s.ctx.Err() == nil {
		take(*borrowed)
	}
	return err
}

// send writes a text message. It needs the connection's lock.
func (s *webSocket) send(message []byte) error {
	err := ws.WriteHeaderBuffer(s.out, ws.Header{Fin: true, OpCode: ws.OpText, Length: int64(len(message))}, s.header[:])
	if err == nil {
		_, err = s.out.Write(message)
	}
	return err
}

func (s *webSocket) hangUp(cause error) {
	_, brokeProtocol := errors.AsType[ws.ProtocolError](cause)
	switch {
	case errors.Is(cause, errDraining):
		s.close(statusServiceRestart, "reconnect")
	case errors.Is(cause, errRevoked):
		s.close(ws.StatusPolicyViolation, string(protocol.Unauthenticated))
	case errors.Is(cause, wsutil.ErrMessageTooLarge):
		s.close(ws.StatusMessageTooBig, cause.Error())
	case brokeProtocol:
		s.close(ws.StatusProtocolError, cause.Error())
	}
	_ = s.out.Close()
}

// close waits a moment for the peer's answer, as hanging up on unread bytes could lose the status.
func (s *webSocket) close(status ws.StatusCode, reason string) {
	_, _ = s.out.Write(ws.MustCompileFrame(ws.NewCloseFrame(ws.NewCloseFrameBody(status, reason))))
	select {
	case <-s.heardOut:
	case <-time.After(closeTimeout):
	}
}
