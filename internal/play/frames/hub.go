package frames

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/telemetry"
)

const (
	// watchBatch keeps a Watch well inside one message.
	watchBatch = 20_000
	// versionWait is how long a request for a version that does not exist yet is held.
	versionWait = 3 * time.Second
)

// Hub subscribes once to each table that has viewers here, and fans its frames out.
type Hub struct {
	conn    *bus.Conn
	gateway *gateway.Gateway
	// listeners share the tables, and so the writes to their players, among the processors.
	listeners []*bus.Listener

	mu     sync.Mutex
	tables map[string]*table
}

// NewHub makes a gateway's hub, which must be Run.
func NewHub(gw *gateway.Gateway) *Hub {
	h := &Hub{conn: gw.Bus, gateway: gw, tables: map[string]*table{}}
	for range runtime.GOMAXPROCS(0) {
		h.listeners = append(h.listeners, topic.NewListener(gw.Bus))
	}
	return h
}

// Watch subscribes before it asks for the current frame, so that nothing falls in between.
func (h *Hub) Watch(ctx context.Context, game, player string, notify func()) (*Viewer, error) {
	v, err := h.add(game, player, notify)
	if err != nil {
		return nil, err
	}
	if err := h.refresh(ctx, v.table); err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// Join is a Watch that shares its first frame with those who have just come, as a table's players do at
// a round's start. So that frame may be a moment old, and the newer one then follows.
func (h *Hub) Join(ctx context.Context, game, player string, notify func()) (*Viewer, error) {
	v, err := h.add(game, player, notify)
	if err != nil {
		return nil, err
	}
	t := v.table
	_, err = t.share(&t.firstFrame, func() ([]byte, error) { return nil, h.refresh(context.WithoutCancel(ctx), t) })
	if err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// Frame is a table's frame as it is in the log now. If that is older than minVersion it waits
// briefly for a newer one, and then gives what there is.
func (h *Hub) Frame(ctx context.Context, game string, minVersion int) (*Frame, error) {
	frame, err := ask(ctx, h.conn, Question{Game: game})
	if err != nil || frame.Version >= minVersion {
		return frame, err
	}
	wake := make(chan struct{}, 1)
	v, err := h.Watch(ctx, game, "", func() { bus.Wake(wake) })
	if err != nil {
		return nil, err
	}
	defer v.Close()
	ctx, cancel := context.WithTimeout(ctx, versionWait)
	defer cancel()
	for {
		newer, _, _ := v.News()
		frame = cmp.Or(newer, frame)
		if frame.Version >= minVersion || ctx.Err() != nil {
			return frame, nil
		}
		select {
		case <-wake:
		case <-ctx.Done():
		}
	}
}

func (h *Hub) add(game, player string, notify func()) (*Viewer, error) {
	if !ids.Valid(game) {
		return nil, errNoGame
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.tables[game]
	if t == nil {
		t = &table{game: game, gateway: h.gateway, viewers: map[*Viewer]struct{}{}, speakers: map[string]struct{}{}}
		var err error
		t.unsubscribe, err = h.listeners[rand.N(len(h.listeners))].Add(game)
		if err != nil {
			return nil, err
		}
		h.tables[game] = t
	}
	v := &Viewer{hub: h, table: t, player: player, notify: notify}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.viewers[v], v.chatEdition = struct{}{}, t.chatEdition
	return v, nil
}

func (h *Hub) timeDelivery(delivered bool, trace string, madeAt time.Time) {
	if delivered && !madeAt.IsZero() {
		h.gateway.Telemetry.Stage(telemetry.StageDeliver, trace, madeAt, time.Now())
	}
}

func (h *Hub) refresh(ctx context.Context, t *table) error {
	frame, err := ask(ctx, h.conn, Question{Game: t.game, Watch: true})
	if err == nil {
		t.offer(frame, true)
	}
	return err
}

func (h *Hub) each(visit func(*table)) {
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

// Redraw has the tables where a player sits drawn again, and the chats where they spoke read again,
// as their name may be gone.
func (h *Hub) Redraw(player string) {
	var spokeAt []*table
	h.each(func(t *table) {
		seated := t.frame.SeatOf(player) != nil
		t.stale = t.stale || seated
		t.earlierChat = shared{}
		if _, spoke := t.speakers[player]; spoke || seated && len(t.speakers) > 0 {
			t.chatEdition++
			spokeAt = append(spokeAt, t)
		}
	})
	for _, t := range spokeAt {
		t.announce()
	}
}

// Run passes the tables' news on until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	var listening sync.WaitGroup
	defer listening.Wait()
	for _, listener := range h.listeners {
		listening.Go(func() { listener.Run(ctx, h.hear) })
	}
	h.keepBeating(ctx)
}

// keepBeating tells the projectors what this gateway has, which exposes a lost last update.
func (h *Hub) keepBeating(ctx context.Context) {
	// Each partition has one beat in flight, so one that has no projector holds up no other.
	busy := map[int]*sync.Mutex{}
	var beats sync.WaitGroup
	defer beats.Wait()
	for bus.Tick(ctx, WatchInterval) {
		followed := map[int][]*table{}
		h.each(func(t *table) {
			if !t.frame.Final || t.stale {
				partition := h.conn.PartitionOf(t.game)
				followed[partition] = append(followed[partition], t)
			}
		})
		for partition, tables := range followed {
			beating := cmp.Or(busy[partition], &sync.Mutex{})
			busy[partition] = beating
			if beating.TryLock() {
				beats.Go(func() {
					defer beating.Unlock()
					for batch := range slices.Chunk(tables, watchBatch) {
						h.beat(ctx, partition, batch)
					}
				})
			}
		}
	}
}

func (h *Hub) beat(ctx context.Context, partition int, tables []*table) {
	ctx, cancel := context.WithTimeout(ctx, 2*WatchInterval)
	defer cancel()
	versions := make(map[string]int, len(tables))
	for _, t := range tables {
		t.mu.Lock()
		versions[t.game] = t.frame.Version
		t.mu.Unlock()
	}
	ended, err := Watch.AskOwner(ctx, h.conn, partition, versions)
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
