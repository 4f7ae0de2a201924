package chat

import (
	"context"
	"encoding/json"
	"errors"
	"sort"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"hellapagos/internal/pipeline/bus"
)

// The index of the rooms used last stays in memory, up to these bounds.
const (
	indexedRooms = 4096
	indexedLines = 500_000
)

// room is the index of one table's stored lines. The subject's expected sequence keeps two
// copies of a room, in this process or another, from storing one command twice.
type room struct {
	stream  bus.Stream
	subject string
	// counted is this room's part of rooms.lines, and is guarded by rooms.mu.
	counted int

	mu       sync.Mutex
	places   []place
	versions map[string]int
	counts   map[string]int
}

type place struct {
	id, seq uint64
}

type rooms struct {
	stream bus.Stream

	mu     sync.Mutex
	recent *simplelru.LRU[string, *room]
	lines  int
}

func newRooms(stream bus.Stream) *rooms {
	all := &rooms{stream: stream}
	all.recent, _ = simplelru.NewLRU(indexedRooms, func(_ string, r *room) { all.lines -= r.counted })
	return all
}

// enter has a room to itself until leave.
func (all *rooms) enter(game string) *room {
	subject := subjectOf(game)
	all.mu.Lock()
	r, ok := all.recent.Get(subject)
	if !ok {
		r = &room{stream: all.stream, subject: subject}
		r.reset()
		all.recent.Add(subject, r)
	}
	all.mu.Unlock()
	r.mu.Lock()
	return r
}

func (all *rooms) leave(r *room) {
	defer r.mu.Unlock()
	all.mu.Lock()
	defer all.mu.Unlock()
	if kept, _ := all.recent.Peek(r.subject); kept == r {
		all.lines += len(r.places) - r.counted
		r.counted = len(r.places)
	}
	for all.lines > indexedLines {
		all.recent.RemoveOldest()
	}
}

func (r *room) reset() { r.places, r.versions, r.counts = nil, map[string]int{}, map[string]int{} }

func (r *room) last() place {
	if len(r.places) == 0 {
		return place{}
	}
	return r.places[len(r.places)-1]
}

func (r *room) lastID() uint64 { return r.last().id }

func (r *room) note(l line, seq uint64) {
	r.places = append(r.places, place{l.ID, seq})
	r.versions[l.Command] = l.Version
	r.counts[l.Player]++
}

// catchUp reads what other processes have stored.
func (r *room) catchUp(ctx context.Context) error {
	return r.stream.Read(ctx, r.subject, r.last().seq, func(message bus.Message) error {
		l, err := decodeLine(message)
		if err == nil {
			r.note(l, message.Seq)
		}
		return err
	})
}

// append gives bus.ErrConflict if the room was not up to date.
func (r *room) append(ctx context.Context, l line) error {
	data, _ := json.Marshal(l)
	seq, err := r.stream.AppendAfter(ctx, r.subject, data, r.last().seq)
	if err == nil {
		r.note(l, seq)
	} else if errors.Is(err, bus.ErrConflict) {
		// Its lines may have expired, which catching up would never show.
		r.reset()
	}
	return err
}

// seqOf is the sequence after which the lines that follow a message ID are stored.
func (r *room) seqOf(id uint64) uint64 {
	later := sort.Search(len(r.places), func(i int) bool { return r.places[i].id > id })
	if later == 0 {
		return 0
	}
	return r.places[later-1].seq
}
