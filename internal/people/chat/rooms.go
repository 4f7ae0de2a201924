package chat

import (
	"context"
	"encoding/json"
	"errors"
	"sort"
	"sync"
	"sync/atomic"

	"hellapagos/internal/pipeline/cache"

	"hellapagos/internal/pipeline/bus"
)

// indexedLines bounds the index that stays in memory. A room counts as roomLines more than it has.
const indexedLines, roomLines = 500_000, 100

// room is the index of one table's stored lines. The subject's expected sequence keeps two
// copies of a room, in this process or another, from storing one command twice.
type room struct {
	stream  bus.Stream
	subject string
	lines   atomic.Uint32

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
	recent *cache.Cache[string, *room]
}

func newRooms(stream bus.Stream) *rooms {
	weigh := func(kept any) uint32 {
		r, _ := kept.(*room)
		return roomLines + r.lines.Load()
	}
	return &rooms{stream, cache.New[string, *room](cache.Options{Size: indexedLines, Weigh: weigh})}
}

// enter has a room to itself until leave.
func (all *rooms) enter(game string) *room {
	r := all.recent.GetOrMake(subjectOf(game), func() *room {
		r := &room{stream: all.stream, subject: subjectOf(game)}
		r.reset()
		return r
	})
	r.mu.Lock()
	return r
}

// leave stores the room again, which has it weighed again.
func (all *rooms) leave(r *room) {
	defer r.mu.Unlock()
	r.lines.Store(uint32(min(len(r.places), indexedLines/2))) //nolint:gosec // bounded
	all.recent.Set(r.subject, r)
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
