package rules

import (
	"fmt"
	"strings"
	"time"

	"hellapagos/internal/protocol"
)

// shortageWait is how long a round waits for a third player. An arena waits until its own time is up.
const shortageWait = 15 * time.Minute

// shortage is what happens while too few entrants are ready to fill a table.
var shortage = topic{
	commands: []Command{{Type: protocol.DoFinish, By: Organiser, decide: (*State).finishEarly}},
	events:   facts{&FellShort{}},
}

// WaitsForPlayers says that nothing is being played, and nothing will be until someone arrives or comes back.
func (s *State) WaitsForPlayers() bool {
	if !s.ruleset().waitsForPlayers || s.Stage == 0 || s.Ended() {
		return false
	}
	if !s.Seating || s.stage().Format != protocol.FormatArena {
		return s.Short && s.lacksPlayers()
	}
	return s.Open == 0 && s.Census.Free < minTable && (s.Census.Active < minTable || s.arenaCouldRefill() || s.awaitsNewcomer() && !s.canFillLastTable())
}

// arenaCouldRefill says that those with games left would fill a table, if the ones who rest or left came back.
func (s *State) arenaCouldRefill() bool {
	count := s.Census.Free
	for i := 0; i < len(s.Entrants) && count+s.Census.Resting > 0 && count < minTable; i++ {
		e := &s.Entrants[i]
		away := e.Out == protocol.EntrantWithdrawn || e.Out == protocol.EntrantNoShow || s.StatusOf(e) == protocol.EntrantResting
		if away && e.Cuts == s.Cuts && e.RoundGames < s.gamesPerRound() {
			count++
		}
	}
	return count >= minTable
}

// lacksPlayers says that a round is to be seated, and can't be.
func (s *State) lacksPlayers() bool {
	switch {
	case !s.ruleset().waitsForPlayers || s.Census.Active >= minTable:
		return false
	case s.Playing:
		// Someone left between the round's beginning and its seating.
		from, to := s.RoundTables(len(s.Rounds))
		return s.Seating && from == to && s.stage().Format != protocol.FormatArena
	}
	return s.roundFollows()
}

func (s *State) finishEarly(request) (facts, error) {
	if !s.WaitsForPlayers() {
		return nil, protocol.Because("not_now").Refuse(protocol.Conflict, "finish is for a tournament that waits for players; cancel ends one with no champion")
	}
	return s.stopWaiting(), nil
}

// stopWaiting ends the tournament, unless it is only an arena that can't go on.
func (s *State) stopWaiting() facts {
	if s.Census.Active >= minTable {
		return s.closeArena()
	}
	return facts{&StatusChanged{Status: protocol.TournamentOver, CutShort: true}}
}

// tooFew names those who are not ready, by number.
func (s *State) tooFew() error {
	const mostNamed = 10
	var missing []string
	for i := 0; i < len(s.Entrants) && len(missing) < mostNamed; i++ {
		status := s.StatusOf(&s.Entrants[i])
		if why := notReady[status]; why != "" {
			if status == protocol.EntrantInvited && s.Entrants[i].Invited {
				why = "has not answered their invitation"
			}
			missing = append(missing, fmt.Sprintf("; entrant %d %s", i+1, why))
		}
	}
	return protocol.Because("entrants_needed", "min", minTable, "count", s.Census.Active, "listed", s.Census.Listed).Refuse(protocol.TooFewPlayers, "%d of %d entrants are ready, and %d are needed%s",
		s.Census.Active, s.Census.Listed, minTable, strings.Join(missing, ""))
}

var notReady = map[protocol.EntrantStatus]string{
	protocol.EntrantInvited:    "has not opened their link",
	protocol.EntrantPending:    "awaits approval",
	protocol.EntrantRegistered: "has not checked in",
	protocol.EntrantWithdrawn:  "has withdrawn",
	protocol.EntrantNoShow:     "did not show",
}

// FellShort begins a round's wait for a third player.
type FellShort struct {
	Until time.Time `json:"until"`
}

func (*FellShort) EventType() string { return "fell_short" }

func (e *FellShort) apply(s *State, _ time.Time) { s.Short, s.Until = true, e.Until }
