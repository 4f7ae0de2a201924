package broadcast

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/cache"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/standings"
)

const (
	// Linger is how long a channel stays on a game that has ended, so that its end plays out.
	Linger = 20 * time.Second
	// A delayed field larger than smallField is ranked at most every recountInterval.
	smallField       = 2000
	recountInterval  = 2 * time.Second
	gamesPerTimeline = 32
	noTable          = -1
)

// timeline is a tournament as one channel shows it: as it is, or as it was the caster's delay ago.
type timeline struct {
	mu   sync.Mutex
	live *service.Tournament
	// past is nil for the public channel, which reads the projector's fold.
	past *pastFold
	// delay is in seconds, and shown is the time that the timeline has reached.
	delay int
	shown time.Time
	// state and board are set only inside view.
	state *rules.State
	board *standings.Board
	// followed is an index into the state's tables.
	followed int
	games    *cache.Cache[string, *game]
}

// pastFold is a fold that stops at the last record whose delay has passed.
type pastFold struct {
	cursor
	fold      *decider.Fold
	board     *standings.Board
	countedAt time.Time
}

func newPastFold(id string) *pastFold {
	fold := rules.Kind.NewFold(id)
	return &pastFold{cursor: cursor{key: fold.Key}, fold: fold}
}

func newTimeline(id string, delayed bool) *timeline {
	t := &timeline{followed: noTable, games: cache.New[string, *game](cache.Options{Size: gamesPerTimeline})}
	if delayed {
		t.past = newPastFold(id)
	}
	return t
}

func (t *timeline) due(decided time.Time) bool { return t.past == nil || !decided.After(t.shown) }

func (t *timeline) catchUp(ctx context.Context, conn *bus.Conn, live *service.Tournament, now time.Time) error {
	t.live, t.shown = live, now
	if t.past == nil {
		return nil
	}
	live.View(func(state *rules.State) { t.delay = state.Plan.CasterDelay })
	if t.delay == 0 {
		return errNoFeed
	}
	t.shown = now.Add(-time.Duration(t.delay) * time.Second)
	// The first record holds only the plan, and is shown at once.
	isDue := func(decided time.Time) bool { return t.past.fold.Records == 0 || t.due(decided) }
	return t.past.advance(ctx, conn, isDue, func(stored decider.Stored) error {
		if _, err := rules.Kind.Apply(t.past.fold, stored); err != nil {
			t.past, t.followed = newPastFold(stored.Key.ID), noTable
			return ledger.ErrParked
		}
		// Only the coordinator and the tournament's service answer retries.
		clear(t.past.fold.Answers)
		return nil
	})
}

// view calls look with the state and the standings set. It must not wait for the bus.
func (t *timeline) view(look func()) {
	with := func(state *rules.State, board *standings.Board) {
		t.state, t.board = state, board
		look()
		t.state, t.board = nil, nil
	}
	if t.past == nil {
		t.live.ViewRanked(0, with)
		return
	}
	past := t.past
	state, _ := past.fold.State.(*rules.State)
	recent := len(state.Entrants) > smallField && !state.Ended() && t.shown.Sub(past.countedAt) < recountInterval
	if past.board == nil || past.board.Version != past.fold.Version && !recent {
		past.board, past.countedAt = standings.Count(state, past.fold.Version), t.shown
		past.board.Rank()
	}
	with(state, past.board)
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

// onAir says that a table's game is running, or has only just ended.
func (t *timeline) onAir(index int) bool {
	table := &t.state.Tables[index]
	return table.Status == protocol.TableOpen || t.shown.Sub(time.UnixMilli(table.CountedAt)) < Linger
}

// follow gives the table to show, or noTable. A pin holds for its round. Without one, the channel
// stays with a game to its end, and then moves to the leaders' table among those that still play.
func (t *timeline) follow(pin rules.Place) (index int, pinned bool) {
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

func (t *timeline) game(id string) *game {
	g := t.games.GetOrMake(id, func() *game { return newGame(id) })
	return g
}
