package gateway

import (
	"net"
	"sync"
	"time"
)

// maxUnsentBytes is more than a full backlog of chat. A reader that owes more is dropped.
const maxUnsentBytes = 1 << 20

// buffers are borrowed for one write, so that an idle stream holds none.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func borrow() *[]byte {
	buffer, _ := buffers.Get().(*[]byte)
	*buffer = (*buffer)[:0]
	return buffer
}

// outlet is a connection whose writes never wait, so that one goroutine can serve a whole table.
// What the kernel does not take at once is left to a goroutine that lasts only as long as that.
type outlet struct {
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

func newOutlet(conn net.Conn, onRoom func(error)) *outlet {
	return &outlet{Conn: conn, tryWrite: writerThatNeverWaits(conn), onRoom: onRoom}
}

func (o *outlet) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.unsent == nil {
		o.unsent = borrow()
	}
	if len(*o.unsent) > maxUnsentBytes {
		return 0, ErrTooSlow
	}
	*o.unsent = append(*o.unsent, data...)
	if !o.corked {
		o.flush()
	}
	return len(data), nil
}

func (o *outlet) cork() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.corked = true
}

// uncork leaves what has gathered for the next write to take along, unless it is told to flush.
func (o *outlet) uncork(flush bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.corked = false
	if flush {
		o.flush()
	}
}

// clogged gives nil, or a channel that closes once the reader has caught up or been given up on.
func (o *outlet) clogged() <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.clog
}

func (o *outlet) flush() {
	if o.unsent == nil || o.clog != nil {
		return
	}
	buffer := o.unsent
	o.unsent = nil
	if taken := o.tryWrite(*buffer); taken < len(*buffer) {
		o.clog = make(chan struct{})
		go o.drain(buffer, taken)
		return
	}
	buffers.Put(buffer)
}

func (o *outlet) drain(buffer *[]byte, taken int) {
	_ = o.SetWriteDeadline(time.Now().Add(writeTimeout))
	_, err := o.Conn.Write((*buffer)[taken:])
	_ = o.SetWriteDeadline(time.Time{})
	buffers.Put(buffer)
	o.mu.Lock()
	cleared := o.clog
	o.clog = nil
	if err == nil {
		o.flush()
	} else {
		// Nothing may follow half a message.
		_ = o.Close()
	}
	o.mu.Unlock()
	close(cleared)
	o.onRoom(err)
}
