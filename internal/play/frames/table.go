package frames

import (
	"bytes"
	"maps"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/gateway"
)

const (
	// chatBacklog is how many messages may wait for one reader before it is dropped.
	chatBacklog = 256
	// sharedFor is how long one read serves those who come to a table.
	sharedFor = time.Second
	// overloadPause is how often spectators are served during an overload.
	overloadPause = 2 * time.Second
)

// table is the latest frame of one game, and its viewers.
type table struct {
	game        string
	unsubscribe func()
	overloaded  func() bool

	mu      sync.Mutex
	frame   *Frame
	viewers map[*Viewer]struct{}
	// stale asks for the frame again at the next beat.
	stale bool
	// One goroutine at a time sweeps over the spectators, and does so again if there was news meanwhile.
	sweeping, unswept       bool
	firstFrame, earlierChat shared
	// chatEdition grows when one of the speakers changes.
	speakers    map[string]struct{}
	chatEdition int
}

// shared is a read that is under way or has just been made.
type shared struct {
	began  time.Time
	result func() ([]byte, error)
}

func (t *table) share(recent *shared, read func() ([]byte, error)) ([]byte, error) {
	t.mu.Lock()
	if time.Since(recent.began) > sharedFor {
		*recent = shared{time.Now(), sync.OnceValues(read)}
	}
	result := recent.result
	t.mu.Unlock()
	return result()
}

// EarlierChat gives what read does, or has just given another viewer if nothing was said since. It gives
// nil to a viewer who may not read the chat.
func (v *Viewer) EarlierChat(read func() ([]byte, error)) ([]byte, error) {
	t := v.table
	t.mu.Lock()
	allowed := t.showsChatTo(v)
	recent := &t.earlierChat
	if allowed && t.frame.PrivatePast {
		recent = &shared{} // Another viewer's page may hold lines that this one may not read.
	}
	t.mu.Unlock()
	if !allowed {
		return nil, nil
	}
	return t.share(recent, func() ([]byte, error) {
		page, err := read()
		t.noteEarlierSpeakers(page)
		return page, err
	})
}

func (t *table) showsChatTo(v *Viewer) bool {
	return t.frame != nil && (t.frame.OpenChat || t.frame.You(v.player) != nil)
}

// Viewer is one reader of a table. Frames never queue for it: it takes the latest when it can.
type Viewer struct {
	hub    *Hub
	table  *table
	player string
	// notify says that there may be something to deliver. It must not wait.
	notify func()
	sent   *Frame
	chat   [][]byte
	// chatEdition is the table's, as this viewer last heard of it.
	chatEdition int
}

// offer takes a newer frame. One that was asked for also replaces its own version, as it may lack a name.
func (t *table) offer(frame *Frame, asked bool) bool {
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
	t.earlierChat = shared{}
	t.noteSpeakers(message)
	for v := range t.viewers {
		if t.showsChatTo(v) && len(v.chat) <= chatBacklog {
			v.chat = append(v.chat, message)
		}
	}
	t.mu.Unlock()
	t.announce()
}

// announce serves the players here and now. Spectators, who may be thousands, never hold them up.
func (t *table) announce() {
	players := make([]*Viewer, 0, 16)
	t.mu.Lock()
	for v := range t.viewers {
		if t.frame != nil && t.frame.You(v.player) != nil {
			players = append(players, v)
		}
	}
	t.unswept = len(players) < len(t.viewers)
	if t.unswept && !t.sweeping {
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
		viewers := slices.AppendSeq(make([]*Viewer, 0, len(t.viewers)), maps.Keys(t.viewers))
		t.mu.Unlock()
		for _, v := range viewers {
			v.notify()
		}
		if t.overloaded() {
			time.Sleep(overloadPause)
		}
		t.mu.Lock()
	}
	t.sweeping = false
}

// News gives the frame if it is new to the viewer, and the chat that has waited. One goroutine at a time may call it.
func (v *Viewer) News() (*Frame, [][]byte, error) {
	v.table.mu.Lock()
	frame, chat := v.table.frame, v.chat
	v.chat = nil
	v.table.mu.Unlock()
	if len(chat) > chatBacklog {
		return nil, nil, gateway.ErrTooSlow
	}
	if frame == v.sent {
		return nil, chat, nil
	}
	v.sent = frame
	return frame, chat, nil
}

// Delivered is the version of the last frame that News gave.
func (v *Viewer) Delivered() int {
	if v.sent == nil {
		return 0
	}
	return v.sent.Version
}
