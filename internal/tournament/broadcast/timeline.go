package broadcast

import (
	"context"
	"sync"
	"time"

	"hellapagos/internal/pipeline/cache"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/standings"
)

const (
	// A delayed field larger than smallField is ranked at most every recountInterval.
	smallField       = 2000
	recountInterval  = 2 * time.Second
	gamesPerTimeline = 32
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
	// followed is the table that the channel shows while none is pinned.
	followed rules.Place
	// showing is on air, and took over from left at leftAt.
	showing, left rules.Place
	leftAt        time.Time
	games         *cache.Cache[string, *game]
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
	t := &timeline{games: cache.New[string, *game](cache.Options{Size: gamesPerTimeline})}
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
			t.past = newPastFold(stored.Key.ID)
			return ledger.ErrParked
		}
		// Only the coordinator and the tournament's service answer retries.
		t.past.fold.Answers.Clear()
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

func (t *timeline) game(id string) *game {
	return t.games.GetOrMake(id, func() *game { return newGame(id) })
}
