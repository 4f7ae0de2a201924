// Package nonblocking wraps a network connection, so that a slow reader holds up no writer.
package nonblocking

import (
	"errors"
	"net"
	"sync"
	"time"
)

const (
	// maxUnsentBytes is more than a full backlog of chat. A reader that owes more is dropped.
	maxUnsentBytes = 1 << 20
	// writeTimeout is how long a reader may take nothing before it is dropped.
	writeTimeout = 20 * time.Second
)

// ErrTooSlow is the end of a reader that owes too much.
var ErrTooSlow = errors.New("the reader is too slow")

// buffers are borrowed for one write, so that an idle stream holds none.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// GiveBack ends the use of a borrowed buffer.
func GiveBack(buffer *[]byte) { buffers.Put(buffer) }

// Borrow gives an empty buffer.
func Borrow() *[]byte {
	buffer, _ := buffers.Get().(*[]byte)
	*buffer = (*buffer)[:0]
	return buffer
}

// Conn is a connection whose writes never wait, so that one goroutine can serve a whole table.
// What the kernel does not take at once is left to a goroutine that lasts only as long as that.
type Conn struct {
	net.Conn
	// tryWrite gives how much the kernel took without waiting.
	tryWrite func([]byte) int
	// onRoom is called, with no lock held, when a clog has cleared or the connection has failed.
	onRoom func(error)

	mu     sync.Mutex
	unsent *[]byte
	// corked gathers writes, so that they share one system call.
	corked bool
	// clog is not nil while a goroutine waits for the reader, and is closed when that is over.
	clog chan struct{}
}

// New wraps a connection. onRoom is called when a clog has cleared, or the connection has failed.
func New(conn net.Conn, onRoom func(error)) *Conn {
	return &Conn{Conn: conn, tryWrite: writerThatNeverWaits(conn), onRoom: onRoom}
}

func (c *Conn) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unsent == nil {
		c.unsent = Borrow()
	}
	if len(*c.unsent) > maxUnsentBytes {
		return 0, ErrTooSlow
	}
	*c.unsent = append(*c.unsent, data...)
	if !c.corked {
		c.flush()
	}
	return len(data), nil
}

// Cork gathers writes until Uncork.
func (c *Conn) Cork() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.corked = true
}

// Uncork leaves what has gathered for the next write to take along, unless it is told to flush.
func (c *Conn) Uncork(flush bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.corked = false
	if flush {
		c.flush()
	}
}

// Clogged gives nil, or a channel that closes once the reader has caught up or been given up on.
func (c *Conn) Clogged() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.clog
}

func (c *Conn) flush() {
	if c.unsent == nil || c.clog != nil {
		return
	}
	buffer := c.unsent
	c.unsent = nil
	if taken := c.tryWrite(*buffer); taken < len(*buffer) {
		c.clog = make(chan struct{})
		go c.drain(buffer, taken)
		return
	}
	GiveBack(buffer)
}

func (c *Conn) drain(buffer *[]byte, taken int) {
	_ = c.SetWriteDeadline(time.Now().Add(writeTimeout))
	_, err := c.Conn.Write((*buffer)[taken:])
	_ = c.SetWriteDeadline(time.Time{})
	GiveBack(buffer)
	c.mu.Lock()
	cleared := c.clog
	c.clog = nil
	if err == nil {
		c.flush()
	} else {
		// Nothing may follow half a message.
		_ = c.Close()
	}
	c.mu.Unlock()
	close(cleared)
	c.onRoom(err)
}
