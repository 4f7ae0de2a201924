package gateway

import (
	"context"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/telemetry"
)

// watchBatch keeps a WatchQuery well inside one message.
const watchBatch = 20_000

// hub subscribes once to each table that has viewers here, and fans its frames out.
type hub struct {
	conn      *bus.Conn
	telemetry *telemetry.Telemetry

	mu     sync.Mutex
	tables map[string]*table
}

func newHub(conn *bus.Conn, tel *telemetry.Telemetry) *hub {
	return &hub{conn: conn, telemetry: tel, tables: map[string]*table{}}
}

// watch subscribes before it asks for the current frame, so that nothing falls in between.
func (h *hub) watch(ctx context.Context, game, player string, notify func()) (*viewer, error) {
	v, err := h.add(game, player, notify)
	if err != nil {
		return nil, err
	}
	if err := h.refresh(ctx, v.table); err != nil {
		h.remove(v)
		return nil, err
	}
	return v, nil
}

func (h *hub) add(game, player string, notify func()) (*viewer, error) {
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
	v := &viewer{table: t, player: player, notify: notify}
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
