package protocol

import "time"

// RatedPlayer is a line of the leaderboard.
type RatedPlayer struct {
	ID      string  `json:"id"`
	Name    string  `json:"name" doc:"Empty for a player who erased themselves, or whose name is hidden"`
	Program bool    `json:"program,omitempty" doc:"They signed up as a bot"`
	Rank    int     `json:"rank" doc:"From 1; 0 with no rated game"`
	Rating  float64 `json:"rating" doc:"mu - 3 sigma"`
	Mu      float64 `json:"mu"`
	Sigma   float64 `json:"sigma"`
	Games   int     `json:"games" doc:"Rated games"`
	Wins    int     `json:"wins"`
}

// Leaderboard is a page of rated players, best first.
type Leaderboard struct {
	Total   int           `json:"total"`
	Players []RatedPlayer `json:"players"`
	Next    string        `json:"next,omitempty"`
}

// PlayerPage is what anyone may know of a player.
type PlayerPage struct {
	RatedPlayer
	Recent []RatedGame `json:"recent" doc:"The last 10 rated games, newest first"`
}

// RatedGame is one player's part in a rated game.
type RatedGame struct {
	Game       string    `json:"game"`
	Tournament string    `json:"tournament,omitempty" doc:"Absent for a quick match"`
	EndedAt    time.Time `json:"ended_at"`
	Ending     Ending    `json:"ending"`
	Seats      int       `json:"seats"`
	Winners    int       `json:"winners" doc:"How many boarded"`
	Won        bool      `json:"won"`
	Change     float64   `json:"change" doc:"Of the player's rating"`
}
