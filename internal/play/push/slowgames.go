package push

import (
	"context"
	"strconv"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/vault"
)

const (
	// A game is slow while its open phase has slowPhase or more.
	slowPhase     = 15 * time.Minute
	sweepInterval = time.Second
	// A player with a page open is looked for again, since they may close it without a move. The
	// wait doubles, for them and after a failure.
	firstRecheck, slowestRecheck = 2 * time.Second, 2 * time.Minute
)

// slowGames tells players that it is their move. The reactor follows no game, and need not: the moves that are
// due can be read off the live games, which a partition shows again each time that it starts. The vault notes
// the last step that each player was told of, so a crash loses no push and repeats at most those under way.
type slowGames struct {
	*Service
	partition *projector.Partition
	// games has the open phase of each slow game. The partition's lock guards it.
	games map[string]*phase
	// opened holds a token once a phase has been added, so that a partition with no slow game rests.
	opened chan struct{}
}

// phase has the players who need no more telling, and when to look for the others next.
type phase struct {
	step int
	told map[string]bool
	// latest has the last attempt for each player who is not yet told.
	latest  map[string]*delivery
	checkAt time.Time
	wait    time.Duration
}

// turn is a move that is due.
type turn struct {
	Message
	game  string
	step  int
	phase *phase
}

func (t turn) key() string { return t.game + "." + t.Player }

// WatchSlowGames makes a partition's subscriber.
func (s *Service) WatchSlowGames(partition *projector.Partition) projector.Subscriber {
	return &slowGames{s, partition, map[string]*phase{}, make(chan struct{}, 1)}
}

// Observe implements projector.Subscriber.
func (g *slowGames) Observe(change projector.Change) {
	state, isGame := change.Fold.State.(*domain.State)
	if !isGame {
		return
	}
	if !state.Playing() || state.Paused() || state.Timer(state.Phase) < slowPhase {
		delete(g.games, state.ID)
	} else if known := g.games[state.ID]; known == nil || known.step != state.Step {
		g.games[state.ID] = &phase{step: state.Step, told: map[string]bool{}, latest: map[string]*delivery{}, wait: firstRecheck}
		bus.Wake(g.opened)
	}
}

// Run implements projector.Subscriber.
func (g *slowGames) Run(ctx context.Context) error {
	for g.awaitGames(ctx) && bus.Pause(ctx, sweepInterval) {
		if err := g.tell(ctx, g.dueTurns()); err != nil && ctx.Err() == nil {
			g.partition.Telemetry.Log.Warn("the pushes for slow games will be tried again", "partition", g.partition.Number, "error", err)
		}
	}
	return nil
}

// awaitGames says false if ctx ends first.
func (g *slowGames) awaitGames(ctx context.Context) bool {
	var none bool
	g.partition.Locked(func() { none = len(g.games) == 0 })
	if none {
		select {
		case <-g.opened:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

func (g *slowGames) dueTurns() (turns []turn) {
	now := time.Now()
	g.partition.Locked(func() {
		for game, p := range g.games {
			if now.Before(p.checkAt) || len(turns) >= partSize {
				continue
			}
			p.checkAt, p.wait = now.Add(p.wait), min(2*p.wait, slowestRecheck)
			// A table that was parked is never observed again.
			fold := g.partition.Live(decider.GameKey(game))
			if fold == nil {
				delete(g.games, game)
				continue
			}
			state, _ := fold.State.(*domain.State)
			turns = append(turns, p.turnsAt(state)...)
		}
	})
	return turns
}

func (p *phase) turnsAt(state *domain.State) (turns []turn) {
	for i, seat := range state.Seats {
		if state.Awaits(i) && seat.Bot == "" && seat.Barred == "" && !seat.Away && !p.told[seat.Player] {
			message := Message{Player: seat.Player, Type: YourMove, URL: "/g/" + state.ID, Deadline: state.Deadline}
			turns = append(turns, turn{message, state.ID, state.Step, p})
		}
	}
	return turns
}

// tell alone uses a phase's told and latest, so it needs no lock for those.
func (g *slowGames) tell(ctx context.Context, turns []turn) error {
	if len(turns) == 0 {
		return nil
	}
	keys, err := g.loadKeys(ctx)
	if err != nil || keys == nil {
		return err
	}
	var untold []turn
	var messages []Message
	for _, t := range turns {
		if d := t.phase.latest[t.Player]; d != nil && d.outcome() != failed && d.outcome() != connected {
			// It was a straggler, or could not be noted.
			if err := g.note(ctx, t, d.outcome()); err != nil {
				return err
			}
			continue
		}
		toldOf, err := vault.Load[*int](ctx, g.sent, t.key())
		if err != nil {
			return err
		}
		if toldOf != nil && *toldOf == t.step {
			t.phase.told[t.Player] = true
		} else {
			untold, messages = append(untold, t), append(messages, t.Message)
		}
	}
	if len(untold) == 0 {
		return nil
	}
	deliveries, err := g.send(ctx, keys, messages, len(messages))
	for i := range deliveries {
		t := untold[i]
		t.phase.latest[t.Player] = &deliveries[i]
		if err == nil {
			err = g.note(ctx, t, deliveries[i].outcome())
		}
	}
	return err
}

func (g *slowGames) note(ctx context.Context, t turn, result outcome) (err error) {
	if result == pushed {
		err = g.sent.Put(ctx, t.key(), []byte(strconv.Itoa(t.step)), ttlUntil(t.Deadline))
	}
	t.phase.told[t.Player] = err == nil && (result == pushed || result == undeliverable)
	return err
}
