package protocol

import "time"

// Result is a finished game in brief. The results stream stores one for each game, for good.
type Result struct {
	Game    string       `json:"game"`
	Origin  *Origin      `json:"origin,omitempty"`
	Ending  Ending       `json:"ending"`
	Rounds  int          `json:"rounds"`
	EndedAt time.Time    `json:"ended_at"`
	Seats   []SeatResult `json:"seats"`
}

// SeatResult is how one seat finished. The winners are those who boarded.
type SeatResult struct {
	Player string `json:"player"`
	Bot    bool   `json:"bot,omitempty"`
	Status Status `json:"status"`
	Built  int    `json:"built"`
	// Rounds is the last round that the player began alive.
	Rounds int `json:"rounds"`
	// Moves counts the phases in which the player moved. A no-show has none.
	Moves int `json:"moves"`
}
