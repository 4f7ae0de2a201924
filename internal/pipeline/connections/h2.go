package connections

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// replyConn lets a nonblocking.Conn write to a reply whose connection cannot be taken over, as with HTTP/2.
// It has only the methods that a nonblocking.Conn and an event stream call.
type replyConn struct {
	net.Conn
	reply   http.ResponseWriter
	control *http.ResponseController
	// open ends when the reader leaves or close is called.
	open  context.Context
	close context.CancelFunc
	// inUse is held while the reply is, as that must not outlast its handler.
	inUse sync.Mutex
}

func newReplyConn(w http.ResponseWriter, r *http.Request) *replyConn {
	c := &replyConn{reply: w, control: http.NewResponseController(w)}
	c.open, c.close = context.WithCancel(r.Context())
	return c
}

func (c *replyConn) use(work func() error) error {
	c.inUse.Lock()
	defer c.inUse.Unlock()
	if c.open.Err() != nil {
		return net.ErrClosed
	}
	return work()
}

func (c *replyConn) Write(data []byte) (int, error) {
	return len(data), c.use(func() error {
		if _, err := c.reply.Write(data); err != nil {
			return err
		}
		return c.control.Flush()
	})
}

func (c *replyConn) SetWriteDeadline(deadline time.Time) error {
	return c.use(func() error { return c.control.SetWriteDeadline(deadline) })
}

// Read waits until the connection is closed and no longer in use.
func (c *replyConn) Read([]byte) (int, error) {
	<-c.open.Done()
	_ = c.use(nil)
	return 0, io.EOF
}

func (c *replyConn) Close() error {
	c.close()
	return nil
}
