package verify

import (
	"fmt"
	"strings"

	"hellapagos/internal/domain/record"
	"hellapagos/internal/protocol"
)

// Report describes a record that holds.
type Report struct {
	Table, End record.Line
	Rounds     int
	Hash       string
	Kept       Kept
}

// Sealed says that the ballots were not there to check, so the votes were checked from their totals on.
func (r Report) Sealed() bool { return r.Table.Record == protocol.RecordSealed }

// String says what was checked, and what was not.
func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "The record of game %q holds.\n", r.Table.Game)
	if r.Rounds == 0 {
		fmt.Fprintf(&text, "It ended %s before it started. Checked: the chain and the commitment.\n", r.End.Ending)
	} else {
		fmt.Fprintf(&text, "It had %d seats, and ended %s in round %d. Winning seats: %v\n", len(r.Table.Players), r.End.Ending, r.Rounds, r.End.Winners)
		text.WriteString("Checked: the chain, the commitment, the seating, the deal, every shuffle and every rule.\n")
	}
	if r.Sealed() {
		text.WriteString("The record is sealed: it has no ballots, so each vote was checked from its totals on.\n")
	}
	fmt.Fprintf(&text, "Commitment: %s (%s)\n", r.Table.Commitment, compared(r.Kept.Commitment, "--commitment"))
	fmt.Fprintf(&text, "Last hash:  %s (%s)\n", r.Hash, compared(r.Kept.Hash, "--hash"))
	if origin := r.Table.Origin; origin != nil && origin.Kind == protocol.OriginTournament {
		fmt.Fprintf(&text, "Tournament commitment: %.64q (%s)\n", origin.Commitment, compared(r.Kept.TournamentSeed, "--tournament-seed"))
	}
	return text.String()
}

func compared(kept, flag string) string {
	if kept == "" {
		return "not compared: give " + flag
	}
	return "matches " + flag
}
