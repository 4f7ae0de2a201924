package mytables

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
)

// maxTables is how many tables a stream remembers having told of.
const maxTables = 256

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
	unsent [][]byte
	// introduction is sent once, first.
	introduction []byte
}

func (r *Routes) openTables(ctx context.Context, caller gateway.Caller, _ string, notify func()) (connections.Feed, error) {
	return r.listen(ctx, caller, notify, nil)
}

// openMe also tells a page its player's name. A rename ends the player's streams, so each device hears of it.
func (r *Routes) openMe(ctx context.Context, caller gateway.Caller, _ string, notify func()) (connections.Feed, error) {
	introduction, _ := json.Marshal(map[string]string{"id": caller.ID, "name": caller.Name})
	return r.listen(ctx, caller, notify, introduction)
}

func (r *Routes) listen(ctx context.Context, caller gateway.Caller, notify func(), introduction []byte) (connections.Feed, error) {
	if caller.ID == "" {
		return nil, gateway.ErrNoToken
	}
	all := &r.listeners
	l := &listener{all: all, player: caller.ID, notify: notify, introduction: introduction}
	all.mu.Lock()
	all.byPlayer[l.player] = append(all.byPlayer[l.player], l)
	all.mu.Unlock()
	r.introduce(ctx, caller.ID)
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

func (l *listener) Deliver(events connections.Events) error {
	l.all.mu.Lock()
	unsent, introduction := l.unsent, l.introduction
	l.unsent, l.introduction = nil, nil
	l.all.mu.Unlock()
	if introduction != nil {
		if err := events.Send("player", "", introduction); err != nil {
			return err
		}
	}
	for _, data := range unsent {
		if err := events.Send("table", "", data); err != nil {
			return err
		}
	}
	return nil
}

// tell gives the number of listeners to whom something was new.
func (all *listeners) tell(assignments ...*assignment) int {
	var told []*listener
	all.mu.Lock()
	for _, one := range assignments {
		var encoded []byte
		for _, player := range one.Players {
			for _, l := range all.byPlayer[player] {
				if slices.Contains(l.told, one.Table.Game) || len(l.unsent) == maxTables {
					continue
				}
				if encoded == nil {
					encoded, _ = json.Marshal(one.Table)
				}
				l.told = append(l.told[max(len(l.told)-maxTables+1, 0):], one.Table.Game)
				l.unsent, told = append(l.unsent, encoded), append(told, l)
			}
		}
	}
	all.mu.Unlock()
	for _, l := range told {
		l.notify()
	}
	return len(told)
}

func (all *listeners) players() []string {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Collect(maps.Keys(all.byPlayer))
}
