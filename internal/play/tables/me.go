package tables

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
)

const (
	// recallInterval is how soon a summons whose broadcast was lost is found.
	recallInterval = 5 * time.Second
	recallBatch    = 2000
	// maxCalls is how many tables a stream remembers having told of.
	maxCalls = 256
)

// listeners are the open /v1/me/stream requests, by player.
type listeners struct {
	mu       sync.Mutex
	byPlayer map[string][]*listener
}

type listener struct {
	wake   chan struct{}
	told   []string
	unsent []call
}

func (all *listeners) add(player string) (l *listener, remove func()) {
	l = &listener{wake: make(chan struct{}, 1)}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byPlayer == nil {
		all.byPlayer = map[string][]*listener{}
	}
	all.byPlayer[player] = append(all.byPlayer[player], l)
	return l, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		all.byPlayer[player] = slices.DeleteFunc(all.byPlayer[player], func(other *listener) bool { return other == l })
		if len(all.byPlayer[player]) == 0 {
			delete(all.byPlayer, player)
		}
	}
}

func (all *listeners) tell(one summons) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, l := range all.byPlayer[one.Player] {
		if !slices.Contains(l.told, one.Call.Game) && len(l.unsent) < maxCalls {
			l.told = append(l.told[max(len(l.told)-maxCalls+1, 0):], one.Call.Game)
			l.unsent = append(l.unsent, one.Call)
			gateway.Wake(l.wake)
		}
	}
}

func (all *listeners) take(l *listener) []call {
	all.mu.Lock()
	defer all.mu.Unlock()
	unsent := l.unsent
	l.unsent = nil
	return unsent
}

func (all *listeners) players() []string {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Collect(maps.Keys(all.byPlayer))
}

// askSummonses gives the oldest first.
func (r *Routes) askSummonses(ctx context.Context, players ...string) ([]summons, error) {
	parts, err := summonsQuery.AskOwners(ctx, r.Gateway.Bus, players)
	found := slices.Concat(parts...)
	slices.SortFunc(found, func(a, b summons) int { return a.Since.Compare(b.Since) })
	return found, err
}

// recall tells whatever the partitions that answer know. The others are asked again in a while.
func (r *Routes) recall(ctx context.Context, players ...string) {
	found, _ := r.askSummonses(ctx, players...)
	for _, one := range found {
		r.listeners.tell(one)
	}
}

// Run feeds the players' own streams until ctx ends.
func (r *Routes) Run(ctx context.Context) error {
	stop, err := summonsTopic.Subscribe(r.Gateway.Bus, bus.EveryKey, r.listeners.tell)
	if err != nil {
		return err
	}
	defer stop()
	for bus.Pause(ctx, recallInterval) {
		for players := range slices.Chunk(r.listeners.players(), recallBatch) {
			r.recall(ctx, players...)
		}
	}
	return nil
}

type callList struct {
	Tables []call `json:"tables"`
}

func (r *Routes) mountMe() {
	gateway.Handle(r.Gateway, gateway.Route{
		Name: "list-my-tables", Method: http.MethodGet, Path: "/v1/me/tables", SignedIn: true,
		Summary: "The live quick-match, tournament and rematch tables that wait for the caller",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[callList], error) {
		found, err := r.askSummonses(ctx, caller.ID)
		list := callList{[]call{}}
		for _, one := range found {
			list.Tables = append(list.Tables, one.Call)
		}
		return gateway.Answer(list, err)
	})
	r.Gateway.HandleRaw(gateway.Raw{Route: gateway.Route{
		Name: "stream-my-tables", Method: http.MethodGet, Path: "/v1/me/stream", SignedIn: true,
		Summary: "A table event for each table that waits for the caller, the current ones first",
	}, Produces: gateway.EventStream}, r.streamCalls)
}

func (r *Routes) streamCalls(w http.ResponseWriter, request *http.Request, caller gateway.Caller) error {
	l, remove := r.listeners.add(caller.ID)
	defer remove()
	r.recall(request.Context(), caller.ID)
	return r.Gateway.ServeEvents(w, request, l.wake, func(events gateway.Events) error {
		for _, one := range r.listeners.take(l) {
			data, _ := json.Marshal(one)
			if err := events.Send("table", "", data); err != nil {
				return err
			}
		}
		return nil
	})
}
