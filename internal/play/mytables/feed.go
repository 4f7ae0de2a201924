package mytables

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
)

const (
	// pollInterval is how soon an assignment whose broadcast was lost is found.
	pollInterval = 5 * time.Second
	pollBatch    = 2000
	// maxTables is how many tables a stream remembers having told of.
	maxTables = 256
)

// listeners are the open feeds of players' own tables.
type listeners struct {
	mu       sync.Mutex
	byPlayer map[string][]*listener
}

// listener is the feed of one reader's tables.
type listener struct {
	all    *listeners
	player string
	notify func()
	// all.mu guards these.
	told   []string
	unsent []table
	// introduction is sent once, first.
	introduction []byte
}

func (r *Routes) openTables(ctx context.Context, caller gateway.Caller, _ string, notify func()) (gateway.Feed, error) {
	return r.listen(ctx, caller, notify, nil)
}

// openMe also tells a page its player's name. A rename ends the player's streams, so each device hears of it.
func (r *Routes) openMe(ctx context.Context, caller gateway.Caller, _ string, notify func()) (gateway.Feed, error) {
	introduction, _ := json.Marshal(map[string]string{"id": caller.ID, "name": caller.Name})
	return r.listen(ctx, caller, notify, introduction)
}

func (r *Routes) listen(ctx context.Context, caller gateway.Caller, notify func(), introduction []byte) (gateway.Feed, error) {
	if caller.ID == "" {
		return nil, gateway.ErrNoToken
	}
	all := &r.listeners
	l := &listener{all: all, player: caller.ID, notify: notify, introduction: introduction}
	all.mu.Lock()
	all.byPlayer[l.player] = append(all.byPlayer[l.player], l)
	all.mu.Unlock()
	r.poll(ctx, caller.ID)
	return l, nil
}

func (l *listener) Close() {
	all := l.all
	all.mu.Lock()
	defer all.mu.Unlock()
	all.byPlayer[l.player] = slices.DeleteFunc(all.byPlayer[l.player], func(other *listener) bool { return other == l })
	if len(all.byPlayer[l.player]) == 0 {
		delete(all.byPlayer, l.player)
	}
}

func (l *listener) Deliver(events gateway.Events) error {
	l.all.mu.Lock()
	unsent, introduction := l.unsent, l.introduction
	l.unsent, l.introduction = nil, nil
	l.all.mu.Unlock()
	if introduction != nil {
		if err := events.Send("player", "", introduction); err != nil {
			return err
		}
	}
	for _, one := range unsent {
		data, _ := json.Marshal(one)
		if err := events.Send("table", "", data); err != nil {
			return err
		}
	}
	return nil
}

func (all *listeners) tell(one assignment) {
	var told []*listener
	all.mu.Lock()
	for _, l := range all.byPlayer[one.Player] {
		if !slices.Contains(l.told, one.Table.Game) && len(l.unsent) < maxTables {
			l.told = append(l.told[max(len(l.told)-maxTables+1, 0):], one.Table.Game)
			l.unsent = append(l.unsent, one.Table)
			told = append(told, l)
		}
	}
	all.mu.Unlock()
	for _, l := range told {
		l.notify()
	}
}

func (all *listeners) players() []string {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Collect(maps.Keys(all.byPlayer))
}

// assignmentsOf gives the oldest first.
func (r *Routes) assignmentsOf(ctx context.Context, players ...string) ([]assignment, error) {
	parts, err := assignmentsQuery.AskOwners(ctx, r.gw.Bus, players)
	found := slices.Concat(parts...)
	slices.SortFunc(found, func(a, b assignment) int { return a.Since.Compare(b.Since) })
	return found, err
}

// poll tells whatever the partitions that answer know. The others are asked again in a while.
func (r *Routes) poll(ctx context.Context, players ...string) {
	found, _ := r.assignmentsOf(ctx, players...)
	for _, one := range found {
		r.listeners.tell(one)
	}
}

// Run feeds the streams until ctx ends.
func (r *Routes) Run(ctx context.Context) error {
	stop, err := assignedTopic.Subscribe(r.gw.Bus, bus.EveryKey, r.listeners.tell)
	if err != nil {
		return err
	}
	defer stop()
	for bus.Pause(ctx, pollInterval) {
		for players := range slices.Chunk(r.listeners.players(), pollBatch) {
			r.poll(ctx, players...)
		}
	}
	return nil
}
