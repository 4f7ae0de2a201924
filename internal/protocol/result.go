package protocol

import (
	"slices"
	"time"
)

// Result is a finished game in brief. The results stream stores one for each game, for good.
type Result struct {
	Game    string       `json:"game"`
	Origin  *Origin      `json:"origin,omitempty"`
	Ending  Ending       `json:"ending"`
	Rounds  int          `json:"rounds"`
	EndedAt time.Time    `json:"ended_at"`
	Seats   []SeatResult `json:"seats"`
}

// RanToItsEnd is false of a game that was aborted or abandoned.
func (r Result) RanToItsEnd() bool { return r.Ending != Aborted && r.Ending != Abandoned }

// HadBots counts a player who signed up as a bot too.
func (r Result) HadBots() bool {
	return slices.ContainsFunc(r.Seats, func(seat SeatResult) bool { return seat.Bot || IsProgram(seat.Player) })
}

// SeatResult is how one seat finished. The winners are those who boarded.
type SeatResult struct {
	Player string `json:"player"`
	Bot    bool   `json:"bot,omitempty"`
	// Character is empty in a game without characters, and in results of the stored formats 1 and 2.
	Character Character `json:"character,omitempty"`
	Status    Status    `json:"status"`
	Built     int       `json:"built"`
	// Rounds is the last round that the player began alive.
	Rounds int `json:"rounds"`
	// Moves counts the phases in which the player moved. A no-show has none.
	Moves int `json:"moves"`
}
