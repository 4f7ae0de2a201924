package frames

import (
	"bytes"
	"sync"
	"time"

	"hellapagos/internal/pipeline/gateway"
)

const (
	// chatBacklog is how many messages may wait for one reader before it is dropped.
	chatBacklog = 256
	// sharedFor is how long one read serves those who come to a table.
	sharedFor = time.Second
)

// table is the latest frame of one game, and its viewers.
type table struct {
	game        string
	unsubscribe func()
	gateway     *gateway.Gateway

	mu    sync.Mutex
	frame *Frame
	// moves are the latest, which may have come before the frame that they follow.
	moves   *Moves
	viewers map[*Viewer]struct{}
	// stale asks for the frame again at the next beat.
	stale                   bool
	sweep                   sweep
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
	return t.frame != nil && (t.frame.OpenChat || t.frame.SeatOf(v.player) != nil)
}

// offer takes a newer frame. One that was asked for also replaces its own version, as it may lack a name.
func (t *table) offer(frame *Frame, asked bool) bool {
	t.mu.Lock()
	taken := t.frame == nil || frame.Version > t.frame.Version ||
		asked && frame.Version == t.frame.Version && !bytes.Equal(frame.Public, t.frame.public())
	if taken {
		t.frame = frame.With(t.moves)
	}
	t.mu.Unlock()
	if taken {
		t.announce()
	}
	return taken
}

// offerMoves leaves moves whose frame was lost to the next Watch.
func (t *table) offerMoves(moves *Moves) bool {
	t.mu.Lock()
	before := t.frame
	if t.moves = moves; before != nil {
		t.frame = before.With(moves)
	}
	after := t.frame
	t.mu.Unlock()
	if after != before {
		t.announceMoves(before, after)
	}
	return after != before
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
