package main

import (
	"fmt"

	"hellapagos/internal/tools/verify"
)

type verifyCommand struct {
	File           string  `arg:"" help:"A record from GET /v1/games/{id}/record. - is standard input."`
	Hash           *string `placeholder:"HEX" help:"The hash that the finished game showed."`
	Commitment     *string `placeholder:"HEX" help:"The commitment that the lobby showed."`
	TournamentSeed *string `placeholder:"HEX" help:"The seed that the table's tournament revealed."`
}

// Run checks a record, and says what it checked.
func (c *verifyCommand) Run() error {
	var kept verify.Kept
	for _, flag := range []struct {
		name        string
		given, into *string
	}{
		{"hash", c.Hash, &kept.Hash},
		{"commitment", c.Commitment, &kept.Commitment},
		{"tournament-seed", c.TournamentSeed, &kept.TournamentSeed},
	} {
		if flag.given == nil {
			continue
		}
		// An unset shell variable must not turn a check off.
		*flag.into = *flag.given
		if *flag.given == "" {
			return fmt.Errorf("--%s is empty", flag.name)
		}
	}
	data, err := readInput(c.File)
	if err != nil {
		return err
	}
	report, err := verify.Record(data, kept)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	_, err = fmt.Print(report)
	return err
}
