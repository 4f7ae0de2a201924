package gateway

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	"hellapagos/internal/pipeline/bus"
)

// chatBacklog is how many messages may wait for one reader before it is dropped.
const chatBacklog = 256

// table is the latest frame of one game, and its viewers.
type table struct {
	game        string
	unsubscribe func()

	mu      sync.Mutex
	frame   *bus.Frame
	viewers map[*viewer]struct{}
	// stale asks for the frame again at the next beat.
	stale bool
	// One goroutine at a time sweeps over the spectators, and does so again if there was news meanwhile.
	sweeping, unswept bool
}

// viewer is one reader of a table. Frames never queue for it: it takes the latest when it can.
type viewer struct {
	table  *table
	player string
	// notify says that there may be something to deliver. It must not wait.
	notify func()
	sent   *bus.Frame
	chat   [][]byte
}

// offer takes a newer frame. One that was asked for also replaces its own version, as it may lack a name.
func (t *table) offer(frame *bus.Frame, asked bool) bool {
	t.mu.Lock()
	taken := t.frame == nil || frame.Version > t.frame.Version ||
		asked && frame.Version == t.frame.Version && !bytes.Equal(frame.Public, t.frame.Public)
	if taken {
		t.frame = frame
	}
	t.mu.Unlock()
	if taken {
		t.announce()
	}
	return taken
}

func (t *table) say(message []byte) {
	t.mu.Lock()
	for v := range t.viewers {
		if t.frame != nil && (t.frame.OpenChat || t.frame.You(v.player) != nil) && len(v.chat) <= chatBacklog {
			v.chat = append(v.chat, message)
		}
	}
	t.mu.Unlock()
	t.announce()
}

// announce serves the players here and now. Spectators, who may be thousands, never hold them up.
func (t *table) announce() {
	players := make([]*viewer, 0, 16)
	t.mu.Lock()
	for v := range t.viewers {
		if t.frame != nil && t.frame.You(v.player) != nil {
			players = append(players, v)
		}
	}
	if t.unswept = len(players) < len(t.viewers); t.unswept && !t.sweeping {
		t.sweeping = true
		go t.sweep()
	}
	t.mu.Unlock()
	for _, v := range players {
		v.notify()
	}
}

func (t *table) sweep() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.unswept {
		t.unswept = false
		viewers := slices.AppendSeq(make([]*viewer, 0, len(t.viewers)), maps.Keys(t.viewers))
		t.mu.Unlock()
		for _, v := range viewers {
			v.notify()
		}
		t.mu.Lock()
	}
	t.sweeping = false
}

// deliver hands over the frame, if it is new to the viewer, and then the chat that has waited.
func (v *viewer) deliver(sendView func(*bus.Frame) error, sendChat func([]byte) error) error {
	v.table.mu.Lock()
	frame, chat := v.table.frame, v.chat
	v.chat = nil
	v.table.mu.Unlock()
	if len(chat) > chatBacklog {
		return errTooSlow
	}
	if frame != v.sent {
		v.sent = frame
		if err := sendView(frame); err != nil {
			return err
		}
	}
	for _, message := range chat {
		if err := sendChat(message); err != nil {
			return err
		}
	}
	return nil
}
