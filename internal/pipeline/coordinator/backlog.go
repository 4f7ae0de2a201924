package coordinator

import (
	"errors"
	"time"
)

// ErrGap says that commands were purged before we read them, so a rival has moved the log on.
var ErrGap = errors.New("commands are missing from the stream")

// backlog follows which commands still need work, and so how far the checkpoint may move.
type backlog struct {
	checkpoint uint64
	lastRead   uint64
	lastTime   time.Time
	// slots are the sequences after the checkpoint, in order.
	slots []*slot
	open  int
}

// slot counts the queues that hold one message of the command stream.
type slot struct {
	holders int
}

func (b *backlog) read(seq uint64) (*slot, error) {
	if seq != b.lastRead+1 {
		return nil, ErrGap
	}
	b.lastRead = seq
	s := &slot{}
	b.slots = append(b.slots, s)
	b.hold(s)
	return s, nil
}

// inOrder keeps the commands' times from going back when the stream gets a leader with a slower
// clock. A replay would take an older command with a later time for a new one.
func (b *backlog) inOrder(stamped time.Time) time.Time {
	b.lastTime = later(b.lastTime, stamped)
	return b.lastTime
}

func (b *backlog) hold(s *slot) {
	s.holders++
	b.open++
}

func (b *backlog) release(s *slot) {
	s.holders--
	b.open--
	for len(b.slots) > 0 && b.slots[0].holders == 0 {
		b.slots = b.slots[1:]
		b.checkpoint++
	}
}
