package frames

import (
	"strconv"
	"sync/atomic"

	"hellapagos/internal/pipeline/connections"
)

// Viewer is one reader of a table. Frames never queue for it: it takes the latest when it can.
type Viewer struct {
	hub    *Hub
	table  *table
	player string
	// notify says that there may be something to deliver. It must not wait.
	notify func()
	sent   *Frame
	// paced says that the reader takes the event "moved", and so hears of others' moves with the spectators.
	paced atomic.Bool
	chat  [][]byte
	// chatEdition is the table's, as this viewer last heard of it.
	chatEdition int
}

// News gives the frame if it is new to the viewer, and the chat that has waited. One goroutine at a time may call it.
func (v *Viewer) News() (*Frame, [][]byte, error) {
	v.table.mu.Lock()
	frame, chat := v.table.frame, v.chat
	v.chat = nil
	v.table.mu.Unlock()
	if len(chat) > chatBacklog {
		return nil, nil, connections.ErrTooSlow
	}
	if frame == v.sent {
		return nil, chat, nil
	}
	v.sent = frame
	return frame, chat, nil
}

// SendNews is News that also sends the frame: as "moved" if the reader takes that and it is enough, or else as "view".
func (v *Viewer) SendNews(events connections.Events) (*Frame, [][]byte, error) {
	v.paced.Store(events.Moved)
	earlier := v.sent
	frame, chat, err := v.News()
	switch {
	case frame == nil:
	case events.Moved && frame.OnlyMovedSince(earlier):
		parts := frame.MovedParts(v.player)
		err = events.Send("moved", "", parts[:]...)
	default:
		parts := frame.ViewParts(v.player)
		err = events.Send("view", strconv.Itoa(frame.Version), parts[:]...)
	}
	return frame, chat, err
}

// Delivered is the version of the last frame that News gave.
func (v *Viewer) Delivered() int {
	if v.sent == nil {
		return 0
	}
	return v.sent.Version
}

// Close stops watching.
func (v *Viewer) Close() {
	h := v.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	t := v.table
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.viewers, v)
	if len(t.viewers) == 0 {
		t.unsubscribe()
		delete(h.tables, t.game)
	}
}
