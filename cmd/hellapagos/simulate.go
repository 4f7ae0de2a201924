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
	Preset    string              `default:"long" help:"rulebook, long or contest."`
	Strengths []protocol.Strength `default:"easy,normal,hard" help:"The bots' strengths, which fill the seats in turn: easy, normal, hard, expert, or a script: always-build, always-gather, always-sabotage, build-unless-fatal, gather-at-0, gather-at-1, gather-first, sabotage-when-low, name-lowest, build-and-name-lowest, sure-cards, sabotage-when-short, spoiler, spoiler-by-standing, spoiler-allies, expert-votes-no."`
	Seed      uint64              `default:"1" help:"The same seed plays the same games."`
	JSON      bool                `help:"Print the counts as JSON."`

	Life      *int  `placeholder:"N" help:"Each player's life, in place of the preset's."`
	Water     *int  `placeholder:"N" help:"The water that each player starts with."`
	Food      *int  `placeholder:"N" help:"The food that each player starts with."`
	BoatWood  *int  `placeholder:"N" help:"The wood that the boat needs."`
	BoatSeats *int  `placeholder:"N" help:"The boat's seats."`
	MaxRounds *int  `placeholder:"N" help:"The round after which all are stranded."`
	Deck      []int `placeholder:"WATER,FOOD,BOAT,STORM" help:"The island cards of each kind, 40 in all."`
}

// Run plays the games and prints the win rates.
func (c *simulateCommand) Run() error {
	options := protocol.Options{Life: c.Life, Water: c.Water, Food: c.Food, BoatWood: c.BoatWood, BoatSeats: c.BoatSeats, MaxRounds: c.MaxRounds}
	if len(c.Deck) == 4 {
		options.Deck = &protocol.Deck{Water: c.Deck[0], Food: c.Deck[1], Boat: c.Deck[2], Storm: c.Deck[3]}
	} else if c.Deck != nil {
		return fmt.Errorf("--deck takes 4 counts (water, food, boat and storm), not %d", len(c.Deck))
	}
	report, err := simulate.Run(simulate.Plan{
		Games: c.Games, Seats: c.Seats, Settings: protocol.Settings{Preset: c.Preset, Options: options}, Strengths: c.Strengths, Seed: c.Seed,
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
