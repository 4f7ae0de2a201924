package protocol

import "time"

// RatedPlayer is a line of the leaderboard.
type RatedPlayer struct {
	ID      string  `json:"id"`
	Name    string  `json:"name" doc:"Empty for a player who erased themselves, or whose name is hidden"`
	Program bool    `json:"program,omitempty" doc:"They signed up as a bot"`
	Rank    int     `json:"rank" doc:"From 1; 0 with no rated game, and during a ban"`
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

// Tally counts games, and those of them that were won.
type Tally struct {
	Games int `json:"games"`
	Wins  int `json:"wins"`
}

// Plus adds two tallies.
func (t Tally) Plus(other Tally) Tally { return Tally{t.Games + other.Games, t.Wins + other.Wins} }

// PlayerStats count the games, rated or not, that a player moved in and that ran to their end.
type PlayerStats struct {
	Tally
	WithBots    Tally               `json:"with_bots" doc:"Those at which a bot sat"`
	WithPeople  Tally               `json:"with_people" doc:"The others"`
	ByCharacter map[Character]Tally `json:"by_character"`
	Ratings     []RatingPoint       `json:"ratings" doc:"After each rated game, oldest first. Of more than 200, that many evenly spaced, with the first and the last"`
}

// RatingPoint is a player's rating after a game.
type RatingPoint struct {
	At     time.Time `json:"at"`
	Rating float64   `json:"rating"`
}
