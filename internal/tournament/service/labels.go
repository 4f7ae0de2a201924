package service

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

const (
	// namesAtOnce is how many players' names are read before the work so far is kept.
	namesAtOnce = 2000
	// A table waits for the names of a field of up to quickField.
	quickField = 200
)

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
		labels, err := t.service.Rosters.Load(ctx, t.ID, imported.Batch, len(imported.Entrants))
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
			_ = t.service.Players.Announce(player)
		}
	}
	return nil
}

// readNames labels the entrants who are new or stale.
func (t *Tournament) readNames(ctx context.Context) error {
	t.naming.Lock()
	defer t.naming.Unlock()
	var edition string
	for more := true; more; {
		var numbers []int
		t.View(func(state *rules.State) {
			for ; t.labelled < len(state.Entrants) && len(t.stale) < namesAtOnce; t.labelled++ {
				t.stale[t.labelled+1] = true
			}
			numbers, more, edition = slices.Collect(maps.Keys(t.stale)), t.labelled < len(state.Entrants), t.edition
			clear(t.stale)
		})
		if err := t.readNamesOf(ctx, numbers); err != nil {
			return err
		}
	}
	var namesakes []int
	t.View(func(*rules.State) {
		namesakes = slices.DeleteFunc(t.seatedEarly, func(number int) bool { return !t.register.HasNamesake(number) })
		t.labelledEdition, t.seatedEarly = edition, nil
		t.isNamed.Store(true)
	})
	for _, number := range namesakes {
		_ = t.Announce(number) // If this is lost, the table's labels expire.
	}
	return nil
}

func (t *Tournament) readNamesOf(ctx context.Context, numbers []int) error {
	var players []string
	t.View(func(state *rules.State) {
		for _, number := range numbers {
			if e := state.Entrant(number); e.Bot == "" && e.LastPlayer() != "" {
				players = append(players, e.LastPlayer())
			}
		}
	})
	profiles, err := t.service.Players.Profiles(ctx, players)
	t.View(func(state *rules.State) {
		for _, number := range numbers {
			if err != nil {
				t.stale[number] = true
			} else {
				t.label(number, profiles[state.Entrant(number).LastPlayer()])
			}
		}
	})
	return err
}

// readTableNames lets a table play while the rest of the field is still being read. Who has a namesake
// is known only after that, and their tables are then drawn again.
func (t *Tournament) readTableNames(ctx context.Context, numbers []int) error {
	var early bool
	t.View(func(state *rules.State) {
		if early = !t.isNamed.Load() && len(state.Entrants) > quickField; early {
			t.seatedEarly = append(t.seatedEarly, numbers...)
		}
	})
	if !early {
		return t.readNames(ctx)
	}
	if t.isNaming.CompareAndSwap(false, true) {
		go func() {
			defer t.isNaming.Store(false)
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
			defer cancel()
			_ = t.readNames(ctx) // The next reader goes on from where this fails.
		}()
	}
	return t.readNamesOf(ctx, numbers)
}

func (t *Tournament) label(number int, profile account.Profile) {
	switch e := t.state.Entrant(number); {
	case e.Bot != "":
		t.register.SetBot(number)
	case e.Import == 0:
		t.register.Set(number, standings.Label{Name: profile.Name})
	}
	t.register.SetHidden(number, profile.Hidden, profile.Banned)
}

// isLabelled says that no name in memory is known to be out of date.
func (t *Tournament) isLabelled() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.edition == t.labelledEdition
}

// Forget has what is in memory of a player read again, as their name may be erased, hidden or back.
func (s *Service) Forget(player string) {
	for _, t := range s.tournaments.All() {
		t.View(func(state *rules.State) {
			if state.IsOrganiser(player) {
				t.edition = ids.New()
			}
			for _, number := range append([]int{state.NumberOf(player)}, state.Kept...) {
				if number != 0 && state.Entrant(number).LastPlayer() == player {
					t.stale[number], t.edition = true, ids.New()
				}
			}
		})
	}
}

// Relabel has an entrant's name read again.
func (t *Tournament) Relabel(number int) {
	t.View(func(*rules.State) { t.stale[number] = true })
}

// Blank forgets the name and ref of an entrant who was erased.
func (t *Tournament) Blank(number int) {
	t.View(func(*rules.State) {
		t.register.Set(number, standings.Label{Team: t.register.Label(number).Team})
		t.edition = ids.New()
	})
}

// Announce has every table and page that shows an entrant drawn again.
func (t *Tournament) Announce(number int) (err error) {
	var players []string
	t.View(func(state *rules.State) {
		t.stale[number], t.edition = true, ids.New()
		// With no player yet, any ID will do to make the gateways drop their cached standings.
		players = append([]string{cmp.Or(state.Entrant(number).LastPlayer(), t.ID)}, state.Entrant(number).Former...)
	})
	for _, player := range players {
		err = errors.Join(err, t.service.Players.Announce(player))
	}
	return err
}

// Label gives standings their names, for a reader that has counted them itself.
func (t *Tournament) Label(lines []protocol.Standing) {
	t.View(func(state *rules.State) {
		for i := range lines {
			t.register.Fill(state, &lines[i])
		}
	})
}

// LabelSeries is Label for a final's series, which may be nil.
func (t *Tournament) LabelSeries(series *protocol.Series) {
	if series == nil {
		return
	}
	t.View(func(state *rules.State) {
		for i := range series.Finalists {
			t.register.Fill(state, &series.Finalists[i].Standing)
		}
	})
}

// Relabel makes the reactor's work for an event that changes how an entrant is shown.
func Relabel[Event any](s *Service, entrantOf func(Event) int) func(context.Context, reactor.Cause[Event]) error {
	return Opening(s, func(_ context.Context, t *Tournament, cause reactor.Cause[Event]) error {
		return t.Announce(entrantOf(cause.Event))
	})
}
