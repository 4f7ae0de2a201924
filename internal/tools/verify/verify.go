// Package verify checks a game's record offline, by dealing and playing the game again.
package verify

import (
	"errors"
	"fmt"
	"strings"

	"hellapagos/internal/domain/deal"
	"hellapagos/internal/domain/record"
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// Kept is what someone noted apart from the record, to hold it to. Each is in hex, and may be empty.
type Kept struct {
	// Hash is the one in the finished game's view, and Commitment the one in the lobby's.
	Hash       string
	Commitment string
	// TournamentSeed is what the table's tournament revealed at its end.
	TournamentSeed string
}

// Record checks the chain, the commitment, the seating, the deal, every shuffle and every rule.
func Record(data []byte, kept Kept) (Report, error) {
	lines, hash, err := parse(data)
	if err != nil {
		return Report{}, err
	}
	table := lines[0]
	if err := checkTable(table, kept); err != nil {
		return Report{}, fmt.Errorf("line 1: %w", err)
	}
	rounds, err := replay(lines)
	if err != nil {
		return Report{}, err
	}
	if differs(kept.Hash, hash) {
		return Report{}, fmt.Errorf("the record's last hash is %s, not the one that was kept: it is not that game's record", hash)
	}
	return Report{Table: table, End: lines[len(lines)-1], Rounds: rounds, Hash: hash, Kept: kept}, nil
}

func checkTable(table record.Line, kept Kept) error {
	if table.Kind != record.Table {
		return errors.New("a record begins with its table")
	}
	rules := ruleset.ByVersion(table.RulesVersion)
	if rules == nil {
		return fmt.Errorf("the game has version %d of the rules, and this release knows versions 1 to %d", table.RulesVersion, ruleset.Newest())
	}
	if rules.Presets[table.Preset] == nil {
		return fmt.Errorf("version %d of the rules has no preset %.40q", table.RulesVersion, table.Preset)
	}
	seed, err := deal.ParseSeed(table.Seed)
	switch {
	case err != nil:
		return err
	case deal.Commitment(seed) != table.Commitment:
		return errors.New("the seed does not match the commitment")
	case differs(kept.Commitment, table.Commitment):
		return fmt.Errorf("the commitment is %s, not the one that was kept", table.Commitment)
	case kept.TournamentSeed != "":
		return checkTournament(table.Origin, seed, kept.TournamentSeed)
	}
	return nil
}

func checkTournament(origin *protocol.Origin, tableSeed [32]byte, revealed string) error {
	seed, err := deal.ParseSeed(strings.TrimSpace(revealed))
	switch {
	case err != nil:
		return fmt.Errorf("the tournament's seed: %w", err)
	case origin == nil || origin.Kind != protocol.OriginTournament:
		return errors.New("a tournament's seed was given, but this is no tournament's table")
	case deal.Commitment(seed) != origin.Commitment:
		return errors.New("the tournament's seed does not match the tournament's commitment")
	case deal.TableSeed(seed, origin.Round, origin.Table) != tableSeed:
		return fmt.Errorf("the seed is not what the tournament's gives for round %d, table %d", origin.Round, origin.Table)
	}
	return nil
}

func differs(kept, found string) bool {
	return kept != "" && !strings.EqualFold(strings.TrimSpace(kept), found)
}
