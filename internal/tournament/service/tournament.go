package service

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/codes"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
	"hellapagos/internal/tournament/texts"
)

// Tournament is the projector's fold of a tournament's log, with what is kept beside the log.
type Tournament struct {
	ID      string
	service *Service
	// Key makes its links and codes. It is set before the tournament is first opened, and never changes.
	Key codes.Key

	// loading is held to read the log and rosters. It guards checked, which is when the latest complete catch-up began.
	loading sync.Mutex
	checked time.Time
	// naming is held to read players' names. isNamed says that the whole field's have been read once.
	naming            sync.Mutex
	isNamed, isNaming atomic.Bool
	// counting is held to count the standings.
	counting sync.Mutex

	// mu guards the rest, and is never held while waiting for the bus. What fold and state point to is
	// the partition's, so it may be read only inside View.
	mu       sync.Mutex
	fold     *decider.Fold
	state    *rules.State
	register standings.Register
	// The register covers the first imports uploads, and the first labelled entrants.
	imports, labelled int
	// stale holds the entrants whose player has changed in some way since they were labelled.
	stale map[int]bool
	// givenUp counts the places that have lost their label.
	givenUp int
	// edition changes when a name does, and labelledEdition follows it once the name has been read again.
	edition, labelledEdition string
	boards                   boards
	// seatedEarly are the entrants whose table was labelled before the field was.
	seatedEarly []int
	// hasNext says that the series' next tournament is known to exist.
	hasNext     atomic.Bool
	pace        pace
	reportCheck atomic.Pointer[reportCheck]
}

// View calls look with the tournament locked. The partition's games wait for it, so it must be quick, and
// never wait for the bus.
func (t *Tournament) View(look func(*rules.State)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.service.partition.Locked(func() { look(t.state) })
}

// ViewRoster calls look with a copy of the entrants, so that the partition doesn't wait for it.
func (t *Tournament) ViewRoster(look func(entrants *rules.State, register *standings.Register)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var entrants rules.State
	t.service.partition.Locked(func() {
		entrants = rules.State{Entrants: slices.Clone(t.state.Entrants), Imports: t.state.Imports[:t.imports]}
	})
	look(&entrants, &t.register)
}

// catchUp reads what is new, unless a read that began after asked has done so.
func (t *Tournament) catchUp(ctx context.Context, asked time.Time) error {
	t.loading.Lock()
	defer t.loading.Unlock()
	if t.checked.After(asked) {
		return nil
	}
	began := time.Now()
	last, err := t.service.partition.LastSeq(ctx, rules.Log(t.ID))
	var behind bool
	t.View(func(*rules.State) { behind = t.fold.LastSeq < last })
	if err == nil && behind {
		err = t.readFold(ctx)
	}
	if err == nil {
		err = t.readRosters(ctx)
	}
	if err == nil {
		t.checked = began
	}
	return err
}

// readFold waits for the partition's fold. It is kept when the partition lets a finished log go.
func (t *Tournament) readFold(ctx context.Context) error {
	var shared *decider.Fold
	var state *rules.State
	var keyPrefix string
	err := t.service.partition.Read(ctx, rules.Log(t.ID), func(fold *decider.Fold) error {
		state, _ = fold.State.(*rules.State)
		shared, keyPrefix = fold, state.CreationKey("")
		return nil
	})
	if protocol.CodeOf(err) == protocol.NotFound {
		return errNoTournament
	}
	if err == nil && t.Key == nil {
		t.Key, err = codes.LoadKey(ctx, t.service.Bus, t.ID, keyPrefix)
	}
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fold, t.state = shared, state
	return nil
}

func (t *Tournament) checkOrganiser(player string) error {
	if !t.state.IsOrganiser(player) {
		return rules.ErrNotOrganiser
	}
	return nil
}

// Text gives the words of a line of the audit log, or "" if they were erased.
func (t *Tournament) Text(ctx context.Context, number int) (string, error) {
	return t.load(ctx, func(state *rules.State) texts.Ref { return texts.OfLine(t.ID, state.Audit[number-1]) })
}

// PlanText gives one of the texts that the tournament was created with.
func (t *Tournament) PlanText(ctx context.Context, field string) (string, error) {
	return t.load(ctx, func(state *rules.State) texts.Ref { return texts.First(state, field) })
}

// load is the one way to a text, so that a tournament which is taken down serves none.
func (t *Tournament) load(ctx context.Context, find func(*rules.State) texts.Ref) (string, error) {
	var ref texts.Ref
	t.View(func(state *rules.State) {
		if !state.Down {
			ref = find(state)
		}
	})
	return t.service.Texts.Load(ctx, ref)
}

// Name gives the tournament's present name.
func (t *Tournament) Name(ctx context.Context) (string, error) { return t.load(ctx, texts.NameOf) }
