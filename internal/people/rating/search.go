package rating

import (
	"context"
	"slices"
	"sync"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/names"
)

// namesAtOnce is how many names are read before the work so far is kept.
const namesAtOnce = 2000

// nameIndex keeps the rated players' names as a search compares them. It is filled by the first search.
type nameIndex struct {
	mu    sync.Mutex
	words map[string]string
	// changed holds the players whose name may have changed, been hidden or been erased.
	changed sync.Map
}

func (x *nameIndex) forget(player string) {
	x.changed.Store(player, nil)
	// The name leaves memory at once, unless a search is under way.
	if x.mu.TryLock() {
		defer x.mu.Unlock()
		x.dropChanged()
	}
}

func (x *nameIndex) dropChanged() {
	for key := range x.changed.Range {
		player, _ := key.(string)
		x.changed.Delete(key)
		delete(x.words, player)
	}
}

// find gives the places in a ranking of those whose name matches.
func (x *nameIndex) find(ctx context.Context, people *account.Directory, ranking []tally, query string) (places []int, _ error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.words == nil {
		x.words = map[string]string{}
	}
	x.dropChanged()
	var unread []string
	for _, t := range ranking {
		if _, read := x.words[t.Player]; !read {
			unread = append(unread, t.Player)
		}
	}
	for players := range slices.Chunk(unread, namesAtOnce) {
		called, err := people.Names(ctx, players)
		if err != nil {
			return nil, err
		}
		for _, player := range players {
			x.words[player] = names.Searchable(called[player])
		}
	}
	search := names.NewSearch(query)
	for place, t := range ranking {
		if search.Matches(x.words[t.Player]) {
			places = append(places, place)
		}
	}
	return places, nil
}
