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
	unsent []call
	// introduction is sent once, first.
	introduction []byte
}

func (r *Routes) openCalls(ctx context.Context, caller gateway.Caller, _ string, notify func()) (gateway.Feed, error) {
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
	r.recall(ctx, caller.ID)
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

func (all *listeners) tell(one summons) {
	var told []*listener
	all.mu.Lock()
	for _, l := range all.byPlayer[one.Player] {
		if !slices.Contains(l.told, one.Call.Game) && len(l.unsent) < maxCalls {
			l.told = append(l.told[max(len(l.told)-maxCalls+1, 0):], one.Call.Game)
			l.unsent = append(l.unsent, one.Call)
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

// Run feeds the streams until ctx ends.
func (r *Routes) Run(ctx context.Context) error {
	stop, err := summonsTopic.Subscribe(r.Gateway.Bus, bus.EveryKey, r.listeners.tell)
	if err != nil {
		return err
	}
	defer stop()
	var watching sync.WaitGroup
	defer watching.Wait()
	watching.Go(func() { r.hub.Run(ctx) })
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
	r.Gateway.AddTopic("me", r.openMe)
	r.listeners.byPlayer = map[string][]*listener{}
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
	}, Produces: gateway.EventStream}, func(w http.ResponseWriter, request *http.Request, _ gateway.Caller) error {
		return r.Gateway.ServeFeed(w, request, r.openCalls, "")
	})
}
