package service

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

// namesAtOnce is how many players' names are read before the work so far is kept.
const namesAtOnce = 2000

// Tournament is the projector's fold of a tournament's log, with what is kept beside the log.
type Tournament struct {
	id      string
	service *Service
	// key makes its links and codes. It is set before the tournament is first opened, and never changes.
	key []byte

	// loading is held to read from the bus. It guards checked, which is when the latest complete catch-up began.
	loading sync.Mutex
	checked time.Time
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
	uploads                  map[string]upload
	pace                     pace
}

func keyOf(id string) decider.Key { return decider.Key{Kind: decider.Tournament, ID: id} }

// View calls look with the tournament locked. The partition's games wait for it, so it must be quick, and
// never wait for the bus.
func (t *Tournament) View(look func(*rules.State)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.service.partition.Locked(func() { look(t.state) })
}

// catchUp reads what is new, unless a read that began after asked has done so.
func (t *Tournament) catchUp(ctx context.Context, asked time.Time) error {
	t.loading.Lock()
	defer t.loading.Unlock()
	if t.checked.After(asked) {
		return nil
	}
	began := time.Now()
	last, err := t.service.conn.LastSeq(ctx, keyOf(t.id))
	var behind bool
	var edition string
	t.View(func(*rules.State) { behind, edition = t.fold.LastSeq < last, t.edition })
	if err == nil && behind {
		err = t.readFold(ctx)
	}
	if err == nil {
		err = errors.Join(t.readRosters(ctx), t.readNames(ctx))
	}
	if err == nil {
		t.checked = began
		t.View(func(*rules.State) { t.labelledEdition = edition })
	}
	return err
}

// readFold waits for the partition's fold. It is kept when the partition lets a finished log go.
func (t *Tournament) readFold(ctx context.Context) error {
	var shared *decider.Fold
	err := t.service.partition.Read(ctx, keyOf(t.id), func(fold *decider.Fold) error {
		shared = fold
		return nil
	})
	if protocol.CodeOf(err) == protocol.NotFound {
		return errNoTournament
	}
	if err == nil && t.key == nil {
		t.key, _, err = t.service.keys.Get(ctx, t.id)
	}
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fold = shared
	t.state, _ = shared.State.(*rules.State)
	return nil
}

func (t *Tournament) readRosters(ctx context.Context) error {
	var unread []rules.Import
	t.View(func(state *rules.State) {
		unread = state.Imports[t.imports:]
		// A place that was given up has no player left whose erasure would remove the name.
		for ; t.givenUp < len(state.GivenUp); t.givenUp++ {
			t.register.Set(state.GivenUp[t.givenUp], standings.Label{})
		}
	})
	for _, imported := range unread {
		labels, err := t.service.rosters.load(ctx, t.id, imported.Batch, len(imported.Entrants))
		if err != nil {
			return err
		}
		var renamed []string
		t.View(func(state *rules.State) {
			for row, entrant := range imported.Entrants {
				e, before := state.Entrant(entrant), t.register.Label(entrant).Name
				if len(e.Tables) > 0 && before != "" && before != labels[row].Name {
					renamed = append(renamed, e.LastPlayer())
				}
				t.register.Set(entrant, labels[row])
			}
			t.imports++
		})
		// Their tables show the roster's name. If this is lost, the tables' labels expire.
		for _, player := range renamed {
			_ = t.service.players.Announce(player)
		}
	}
	return nil
}

// readNames labels the entrants who are new or stale.
func (t *Tournament) readNames(ctx context.Context) error {
	for more := true; more; {
		var numbers []int
		var players []string
		t.View(func(state *rules.State) {
			for ; t.labelled < len(state.Entrants) && len(t.stale) < namesAtOnce; t.labelled++ {
				t.stale[t.labelled+1] = true
			}
			numbers, more = slices.Collect(maps.Keys(t.stale)), t.labelled < len(state.Entrants)
			for _, number := range numbers {
				if e := state.Entrant(number); e.Bot == "" && e.LastPlayer() != "" {
					players = append(players, e.LastPlayer())
				}
			}
			clear(t.stale)
		})
		profiles, err := t.service.players.Profiles(ctx, players)
		t.View(func(state *rules.State) {
			for _, number := range numbers {
				if err != nil {
					t.stale[number] = true
				} else {
					t.label(number, profiles[state.Entrant(number).LastPlayer()])
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *Tournament) label(number int, profile account.Profile) {
	switch e := t.state.Entrant(number); {
	case e.Bot != "":
		t.register.SetBot(number)
	case e.Import == 0:
		t.register.Set(number, standings.Label{Name: profile.Name})
	}
	t.register.SetHidden(number, profile.Hidden)
}

func (t *Tournament) checkOrganiser(player string) error {
	if !t.state.IsOrganiser(player) {
		return rules.ErrNotOrganiser
	}
	return nil
}

// isLabelled says that no name in memory is known to be out of date.
func (t *Tournament) isLabelled() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.edition == t.labelledEdition
}
