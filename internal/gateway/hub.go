package gateway

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/bus"
	"hellapagos/internal/telemetry"
)

const (
	// chatBacklog is how many messages may wait for one reader before it is dropped.
	chatBacklog = 256
	// watchBatch keeps a WatchQuery well inside one message.
	watchBatch = 20_000
)

// hub subscribes once to each table that has viewers here, and fans its frames out.
type hub struct {
	conn      *bus.Conn
	telemetry *telemetry.Telemetry

	mu     sync.Mutex
	tables map[string]*table
}

// table is the latest frame of one game, and its viewers.
type table struct {
	game        string
	unsubscribe func()

	mu      sync.Mutex
	frame   *bus.Frame
	viewers map[*viewer]struct{}
	// stale asks for the frame again at the next beat.
	stale bool
}

// viewer is one reader of a table. Frames never queue for it: it takes the latest when it can.
type viewer struct {
	table  *table
	player string
	wake   chan struct{}
	sent   *bus.Frame
	chat   [][]byte
}

func newHub(conn *bus.Conn, tel *telemetry.Telemetry) *hub {
	return &hub{conn: conn, telemetry: tel, tables: map[string]*table{}}
}

// watch subscribes before it asks for the current frame, so that nothing falls in between.
func (h *hub) watch(ctx context.Context, game, player string) (*viewer, error) {
	v, err := h.add(game, player)
	if err != nil {
		return nil, err
	}
	if err := h.refresh(ctx, v.table); err != nil {
		h.remove(v)
		return nil, err
	}
	return v, nil
}

func (h *hub) add(game, player string) (*viewer, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.tables[game]
	if t == nil {
		t = &table{game: game, viewers: map[*viewer]struct{}{}}
		var err error
		t.unsubscribe, err = h.conn.SubscribeTable(game, func(frame *bus.Frame) {
			if t.offer(frame, false) && !frame.At.IsZero() {
				h.telemetry.Stage(telemetry.StageDeliver, frame.Trace, frame.At, time.Now())
			}
		}, t.say)
		if err != nil {
			return nil, err
		}
		h.tables[game] = t
	}
	v := &viewer{table: t, player: player, wake: make(chan struct{}, 1)}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.viewers[v] = struct{}{}
	return v, nil
}

func (h *hub) remove(v *viewer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	t := v.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if delete(t.viewers, v); len(t.viewers) == 0 {
		t.unsubscribe()
		delete(h.tables, t.game)
	}
}

func (h *hub) refresh(ctx context.Context, t *table) error {
	frame, err := bus.FrameQuery.AskOwner(ctx, h.conn, h.conn.PartitionOf(t.game), bus.FrameQuestion{Game: t.game, Watch: true})
	if err == nil {
		t.offer(frame, true)
	}
	return err
}

func (h *hub) each(visit func(*table)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, t := range h.tables {
		t.mu.Lock()
		if t.frame != nil {
			visit(t)
		}
		t.mu.Unlock()
	}
}

func (h *hub) redraw(player string) {
	h.each(func(t *table) { t.stale = t.stale || t.frame.You(player) != nil })
}

// keepWatching tells the projectors what this gateway has, which exposes a lost last update.
func (h *hub) keepWatching(ctx context.Context) {
	// Each partition has one beat in flight, so one that has no projector holds up no other.
	busy := make([]sync.Mutex, h.conn.Partitions())
	var beats sync.WaitGroup
	defer beats.Wait()
	for bus.Pause(ctx, bus.WatchInterval) {
		followed := map[int][]*table{}
		h.each(func(t *table) {
			if !t.frame.Final || t.stale {
				partition := h.conn.PartitionOf(t.game)
				followed[partition] = append(followed[partition], t)
			}
		})
		for partition, tables := range followed {
			if busy[partition].TryLock() {
				beats.Go(func() {
					defer busy[partition].Unlock()
					for batch := range slices.Chunk(tables, watchBatch) {
						h.beat(ctx, partition, batch)
					}
				})
			}
		}
	}
}

func (h *hub) beat(ctx context.Context, partition int, tables []*table) {
	ctx, cancel := context.WithTimeout(ctx, 2*bus.WatchInterval)
	defer cancel()
	versions := make(map[string]int, len(tables))
	for _, t := range tables {
		t.mu.Lock()
		versions[t.game] = t.frame.Version
		t.mu.Unlock()
	}
	ended, err := bus.WatchQuery.AskOwner(ctx, h.conn, partition, versions)
	if err != nil {
		return
	}
	for _, t := range tables {
		t.mu.Lock()
		stale := t.stale
		t.mu.Unlock()
		if stale || slices.Contains(ended, t.game) {
			err := h.refresh(ctx, t)
			t.mu.Lock()
			t.stale = err != nil
			t.mu.Unlock()
		}
	}
}

// offer takes a newer frame. One that was asked for also replaces its own version, as it may lack a name.
func (t *table) offer(frame *bus.Frame, asked bool) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.frame != nil && frame.Version <= t.frame.Version &&
		(!asked || frame.Version < t.frame.Version || bytes.Equal(frame.Public, t.frame.Public)) {
		return false
	}
	t.frame = frame
	for v := range t.viewers {
		Wake(v.wake)
	}
	return true
}

func (t *table) say(message []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for v := range t.viewers {
		if t.frame != nil && (t.frame.OpenChat || t.frame.You(v.player) != nil) && len(v.chat) <= chatBacklog {
			v.chat = append(v.chat, message)
			Wake(v.wake)
		}
	}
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
