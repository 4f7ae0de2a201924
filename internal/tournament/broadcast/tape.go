package broadcast

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

const (
	// Linger is how long a channel stays on a game that has ended, so that its end plays out.
	Linger = 20 * time.Second
	// A field larger than smallField is ranked at most every recountInterval.
	smallField      = 2000
	recountInterval = 2 * time.Second
	reelsPerTape    = 32
	noTable         = -1
)

// tape is a tournament as far as its log is due: all of it, or all but the caster's delay.
type tape struct {
	delayed bool
	// used is guarded by the studio.
	used time.Time

	mu sync.Mutex
	cursor
	fold  *decider.Fold
	state *rules.State
	// shown is the time that the tape has been wound to.
	shown     time.Time
	board     *standings.Board
	countedAt time.Time
	// followed is an index into the state's tables.
	followed int
	reels    *simplelru.LRU[string, *reel]
}

func newTape(id string, delayed bool) *tape {
	t := &tape{delayed: delayed}
	t.rewind(id)
	return t
}

func (t *tape) rewind(id string) {
	t.fold = rules.Kind.NewFold(id)
	t.state, _ = t.fold.State.(*rules.State)
	t.cursor, t.board, t.followed = cursor{key: t.fold.Key}, nil, noTable
	t.reels, _ = simplelru.NewLRU[string, *reel](reelsPerTape, nil)
}

// delay is in seconds.
func (t *tape) delay() int {
	if !t.delayed {
		return 0
	}
	return t.state.Plan.CasterDelay
}

func (t *tape) due(decided time.Time) bool { return !t.delayed || !decided.After(t.shown) }

func (t *tape) wind(ctx context.Context, conn *bus.Conn, now time.Time) error {
	// The first record holds the plan, and with it the delay.
	isDue := func(decided time.Time) bool { return t.fold.Records == 0 || t.due(decided) }
	setShown := func() { t.shown = now.Add(-time.Duration(t.delay()) * time.Second) }
	setShown()
	err := t.advance(ctx, conn, isDue, func(stored decider.Stored) error {
		if _, err := rules.Kind.Apply(t.fold, stored); err != nil {
			t.rewind(t.key.ID)
			return ledger.ErrParked
		}
		// Only the coordinator answers retries.
		clear(t.fold.Answers)
		setShown()
		return nil
	})
	if err == nil && t.delayed && t.delay() == 0 {
		return errNoFeed
	}
	return err
}

// ranks are the standings, which in a large field may be a little older than the tape.
func (t *tape) ranks() *standings.Board {
	recent := len(t.state.Entrants) > smallField && !t.state.Ended() && t.shown.Sub(t.countedAt) < recountInterval
	if t.board == nil || t.board.Version != t.fold.Version && !recent {
		t.board, t.countedAt = standings.Count(t.state, t.fold.Version), t.shown
		t.board.Rank()
	}
	return t.board
}

// leadersFirst lists the latest round's tables: the open ones first, then by their best entrant's rank.
func (t *tape) leadersFirst() []int {
	board := t.ranks()
	from, to := t.state.RoundTables(len(t.state.Rounds))
	indexes, keys := make([]int, 0, to-from), make([]int, to-from)
	for index := from; index < to; index++ {
		table, best := &t.state.Tables[index], len(t.state.Entrants)+1
		for _, entrant := range table.Entrants {
			best = min(best, cmp.Or(board.RankOf(entrant), math.MaxInt))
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

// onAir says that a table's game is running, or has only just ended.
func (t *tape) onAir(index int) bool {
	table := &t.state.Tables[index]
	return table.Status == protocol.TableOpen || t.shown.Sub(time.UnixMilli(table.CountedAt)) < Linger
}

// follow gives the table to show, or noTable. A pin holds for its round. Without one, the channel
// stays with a game to its end, and then moves to the leaders' table among those that still play.
func (t *tape) follow(pin rules.Place) (index int, pinned bool) {
	round := len(t.state.Rounds)
	if index, seated := t.state.IndexOf(pin); seated && (pin.Round == round || t.onAir(index)) {
		return index, true
	}
	stays := t.followed != noTable && (t.onAir(t.followed) || t.state.Open == 0 && t.state.Tables[t.followed].Round == round)
	if !stays {
		if tables := t.leadersFirst(); len(tables) > 0 {
			t.followed = tables[0]
		}
	}
	return t.followed, false
}

func (t *tape) reel(game string) *reel {
	r, kept := t.reels.Get(game)
	if !kept {
		r = newReel(game)
		t.reels.Add(game, r)
	}
	return r
}
