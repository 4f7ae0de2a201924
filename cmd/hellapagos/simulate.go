package main

import (
	"encoding/json"
	"fmt"
	"os"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tools/simulate"
)

type simulateCommand struct {
	Games     int                 `default:"3000" help:"How many games to play."`
	Seats     int                 `default:"6" help:"Seats at each table, 3 to 10."`
	Preset    string              `default:"long" help:"rulebook or long."`
	Strengths []protocol.Strength `default:"easy,normal,hard" help:"The bots' strengths, which fill the seats in turn."`
	Seed      uint64              `default:"1" help:"The same seed plays the same games."`
	JSON      bool                `help:"Print the counts as JSON."`
}

// Run plays the games and prints the win rates.
func (c *simulateCommand) Run() error {
	report, err := simulate.Run(simulate.Plan{
		Games: c.Games, Seats: c.Seats, Settings: protocol.Settings{Preset: c.Preset}, Strengths: c.Strengths, Seed: c.Seed,
	})
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(report)
	}
	_, err = fmt.Printf("%s preset, %d seats\n%s", c.Preset, c.Seats, report)
	return err
}
