package broadcast

import (
	"cmp"
	"math"
	"slices"
	"time"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// Linger is the longest that a channel stays on a game that has ended while another is being played.
const Linger = 20 * time.Second

var noTable rules.Place

// table gives nil for a place that has not been seated.
func (t *timeline) table(place rules.Place) *rules.Table {
	index, seated := t.state.IndexOf(place)
	if !seated {
		return nil
	}
	return &t.state.Tables[index]
}

// leadersFirst lists the latest round's tables: the open ones first, then by their best entrant's rank.
func (t *timeline) leadersFirst() []int {
	from, to := t.state.RoundTables(len(t.state.Rounds))
	indexes, keys := make([]int, 0, to-from), make([]int, to-from)
	for index := from; index < to; index++ {
		table, best := &t.state.Tables[index], len(t.state.Entrants)+1
		for _, entrant := range table.Entrants {
			best = min(best, cmp.Or(t.board.RankOf(entrant), math.MaxInt))
		}
		if table.Status != protocol.TableOpen {
			best += len(t.state.Entrants) + 1
		}
		indexes, keys[index-from] = append(indexes, index), best
	}
	// An arena's leader has many tables behind them, and the latest goes first.
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a-from], keys[b-from]), cmp.Compare(b, a)) })
	return indexes
}

// follow gives the table to show, or noTable. A pin holds until the next round has a table. Without one,
// the channel stays with a game to its end, and then moves to the leaders' table among those that still play.
func (t *timeline) follow(pin rules.Place) (place rules.Place, pinned bool) {
	place, pinned = pin, t.table(pin) != nil && pin.Round == t.state.Tables[len(t.state.Tables)-1].Round
	if !pinned {
		t.followed = t.successor(t.followed)
		place = t.followed
	}
	if place != t.showing {
		t.showing, t.left, t.leftAt = place, t.showing, t.shown
	}
	return place, pinned
}

// successor is the table itself for as long as the channel should stay with it.
func (t *timeline) successor(place rules.Place) rules.Place {
	table := t.table(place)
	if table != nil && (table.Status == protocol.TableOpen || t.state.Open == 0 && table.Round == len(t.state.Rounds)) {
		return place
	}
	tables := t.leadersFirst()
	if len(tables) == 0 {
		return place
	}
	// A game that starts meanwhile is not kept waiting, as its start would be missed.
	lingers := table != nil && t.shown.Sub(time.UnixMilli(table.CountedAt)) < Linger
	if lingers && t.state.Tables[tables[0]].SeatedAt < table.CountedAt {
		return place
	}
	return t.state.PlaceOf(tables[0])
}

// justEnded is the finished table that the channel has just left, or noTable.
func (t *timeline) justEnded() rules.Place {
	if table := t.table(t.left); table == nil || table.Status == protocol.TableOpen || t.shown.Sub(t.leftAt) >= Linger {
		return noTable
	}
	return t.left
}
