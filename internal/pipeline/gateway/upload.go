package gateway

import (
	"errors"
	"io"
	"os"
	"time"

	"hellapagos/internal/protocol"
)

// minUploadBytesPerSecond is far below any real link. It keeps a trickle from holding an upload's slot.
const minUploadBytesPerSecond = 16 << 10

// pacedBody is a body that must keep coming: each byte read earns it a little more time.
type pacedBody struct {
	io.ReadCloser
	setDeadline func(time.Time) error
	grace       time.Duration
	deadline    time.Time
}

func (b *pacedBody) Read(buffer []byte) (int, error) {
	if b.deadline.IsZero() {
		b.deadline = time.Now().Add(b.grace)
	}
	_ = b.setDeadline(b.deadline)
	size, err := b.ReadCloser.Read(buffer)
	b.deadline = b.deadline.Add(time.Duration(size) * time.Second / minUploadBytesPerSecond)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = protocol.Refuse(protocol.Malformed, "the body came at under %d bytes a second", minUploadBytesPerSecond)
	case errors.Is(err, io.EOF):
		// A deadline left standing would cancel the request while it is being worked on.
		_ = b.setDeadline(time.Time{})
	}
	return size, err
}
