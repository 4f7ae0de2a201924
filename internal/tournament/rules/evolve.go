package rules

import (
	"fmt"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// fact is an event that knows its own effect.
type fact interface {
	apply(s *State, at time.Time)
}

// Evolve applies one event.
func (s *State) Evolve(event events.Event, at time.Time) error {
	known, ok := event.(fact)
	if !ok {
		return fmt.Errorf("%s is no tournament's event", event.EventType())
	}
	at = at.UTC()
	known.apply(s, at)
	s.Events++
	s.Touched = at
	if s.Census.Free < minTable {
		s.FreeSince = time.Time{}
	} else if s.FreeSince.IsZero() {
		s.FreeSince = at
	}
	return nil
}

func (e *Created) apply(s *State, at time.Time) {
	s.Owner, s.Plan, s.Seed, s.Created = e.Owner, e.Plan, e.Seed, at
	s.Status = protocol.TournamentOpen
}

func (e *Audited) apply(s *State, at time.Time) {
	line := *e
	line.At = at
	s.Audit = append(s.Audit, line)
	switch number := len(s.Audit); e.Action {
	case protocol.DoCreate, protocol.DoRename:
		s.Named = number
	case protocol.DoAnnounce:
		s.Announced = append(s.Announced, number)
	case protocol.DoProlong:
		s.Prolonged = append(s.Prolonged, number)
	case protocol.DoRedact:
		s.Audit[e.Redacts-1].Redacted = true
	}
}

func (e *OrganisersChanged) apply(s *State, _ time.Time) {
	s.Owner, s.Organisers, s.Recovery = e.Owner, e.Organisers, e.Recovery
}

func (e *Scheduled) apply(s *State, _ time.Time) { s.Plan.StartsAt = e.StartsAt }

func (e *StatusChanged) apply(s *State, at time.Time) {
	s.Status, s.PausedAt, s.FinalCutShort = e.Status, time.Time{}, e.FinalCutShort
	if e.Status == protocol.TournamentPaused {
		s.PausedAt = at
		s.Pauses++
	}
	if s.Ended() {
		s.Waiting, s.Playing, s.Seating, s.Until, s.Staged = false, false, false, time.Time{}, nil
		s.Census.Free = 0
	}
	if e.Status == protocol.TournamentCancelled {
		for index := range s.Tables {
			if s.Tables[index].Status == protocol.TableOpen {
				s.score(index, protocol.TableVoid, 0, at)
			}
		}
	}
}

func (e *ClockMoved) apply(s *State, _ time.Time) {
	s.Until = e.Until
	if !e.MadeUp.IsZero() {
		s.MadeUp = e.MadeUp
	}
}

func (e *Joined) apply(s *State, _ time.Time) {
	entrant := Entrant{Player: e.Player, Entropy: e.Entropy, Unlisted: e.Pending}
	if e.Pending {
		entrant.Out = protocol.EntrantPending
	}
	s.admit(entrant)
}

func (e *BotsAdded) apply(s *State, _ time.Time) {
	for range e.Count {
		s.admit(Entrant{Player: botPlayer(len(s.Entrants) + 1), Bot: e.Strength, CheckedIn: true})
	}
}

func (e *RosterStaged) apply(s *State, _ time.Time) {
	if e.Offset == 0 {
		s.Staged = &Staged{Batch: e.Batch}
	}
	s.Staged.Rows = append(s.Staged.Rows, e.Rows...)
}

func (*RosterImported) apply(s *State, _ time.Time) {
	imported := Import{Batch: s.Staged.Batch, Entrants: make([]int, len(s.Staged.Rows))}
	for i, row := range s.Staged.Rows {
		if row.Entrant == 0 {
			row.Entrant = s.admit(Entrant{})
		}
		entrant := s.Entrant(row.Entrant)
		entrant.Import, entrant.Row, entrant.Team, entrant.Rating = len(s.Imports)+1, i, row.Team, row.Rating
		imported.Entrants[i] = row.Entrant
	}
	s.Imports, s.Staged = append(s.Imports, imported), nil
}

func (e *LinkClaimed) apply(s *State, _ time.Time) {
	if e.Leaves != 0 {
		s.change(e.Leaves, func(left *Entrant) { left.Player, left.Unlisted, left.Out = "", true, protocol.EntrantRemoved })
	}
	s.change(e.Entrant, func(entrant *Entrant) { entrant.Player, entrant.Entropy = e.Player, e.Entropy })
	s.byPlayer[e.Player] = e.Entrant
	if s.Entrant(e.Entrant).Former != nil {
		s.Handovers++
	}
}

func (e *LinkReissued) apply(s *State, _ time.Time) {
	s.change(e.Entrant, func(entrant *Entrant) {
		entrant.Link++
		if entrant.Player != "" {
			delete(s.byPlayer, entrant.Player)
			entrant.Former, entrant.Player = append(entrant.Former, entrant.Player), ""
		}
	})
}

func (*CheckInOpened) apply(s *State, _ time.Time) { s.CheckInOpen = true }

func (e *CheckedIn) apply(s *State, _ time.Time) {
	s.change(e.Entrant, func(entrant *Entrant) {
		entrant.CheckedIn = true
		if e.Entropy != "" {
			entrant.Entropy = e.Entropy
		}
	})
}

func (e *EntrantMoved) apply(s *State, _ time.Time) {
	s.change(e.Entrant, func(entrant *Entrant) {
		entrant.Out = e.Out
		entrant.Unlisted = entrant.Unlisted && e.Out != ""
	})
}

func (*AllApproved) apply(s *State, at time.Time) {
	for i := range s.Entrants {
		if s.Entrants[i].Out == protocol.EntrantPending {
			(&EntrantMoved{Entrant: i + 1}).apply(s, at)
		}
	}
}

func (e *StageReached) apply(s *State, _ time.Time) {
	s.Stage, s.StageRound, s.Waiting = e.Stage, 0, e.Wait
	if e.Wait {
		s.Until = time.Time{}
	}
}

func (*GoGiven) apply(s *State, _ time.Time) { s.Waiting, s.Until = false, time.Time{} }

func (e *CutMade) apply(s *State, _ time.Time) {
	s.Cuts++
	for i := range s.Entrants {
		if e.Passed[i/8]>>(i%8)&1 == 1 {
			s.Entrants[i].Cuts = s.Cuts
		}
	}
	s.takeCensus()
}

func (e *RoundBegan) apply(s *State, at time.Time) {
	s.Rounds = append(s.Rounds, Round{Stage: s.Stage, First: len(s.Tables), Began: at})
	s.StageRound++
	s.Playing, s.Seating, s.Until = true, true, e.Until
	for i := range s.Entrants {
		s.Entrants[i].RoundGames = 0
	}
	s.takeCensus()
}

func (e *TablesSeated) apply(s *State, at time.Time) {
	for _, entrants := range e.Tables {
		index := int32(len(s.Tables))
		s.Tables = append(s.Tables, Table{Round: len(s.Rounds), Entrants: entrants, Status: protocol.TableOpen, SeatedAt: at.UnixMilli()})
		for _, number := range entrants {
			s.change(number, func(entrant *Entrant) {
				entrant.Tables, entrant.Busy = append(entrant.Tables, index), true
				entrant.RoundGames++
			})
		}
	}
	s.Open += len(e.Tables)
	s.Live += len(e.Tables)
}

func (*SeatingClosed) apply(s *State, _ time.Time) {
	s.Seating, s.Until, s.Census.Free = false, time.Time{}, 0
}

func (e *RoundEnded) apply(s *State, at time.Time) {
	s.Playing, s.Until = false, e.Until
	s.Rounds[len(s.Rounds)-1].Ended = at
}

func (e *GameEnded) apply(s *State, at time.Time) {
	index, _ := s.IndexOf(e.Place)
	table := &s.Tables[index]
	table.Ending, table.Absent = e.Ending, e.Absent
	s.Live--
	switch {
	case table.Status != protocol.TableOpen:
	case e.Ending == protocol.Aborted:
		s.score(index, protocol.TableVoid, 0, at)
	default:
		s.score(index, protocol.TableCounted, e.Won, at)
	}
}

func (e *TableSettled) apply(s *State, at time.Time) {
	index, _ := s.IndexOf(e.Place)
	s.score(index, e.Status, e.Won, at)
}
