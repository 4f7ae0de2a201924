package protocol

import "time"

// NewSeason is the request to create a season.
type NewSeason struct {
	Name string `json:"name" doc:"Up to 120 characters"`
	Best int    `json:"best,omitempty" doc:"How many of each player's events count, up to 520; 0 for all"`
}

// SeasonEdit changes what it holds.
type SeasonEdit struct {
	Name *string `json:"name,omitempty"`
	Best *int    `json:"best,omitempty"`
}

// SeasonSummary is a season without its events.
type SeasonSummary struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Best      int       `json:"best" doc:"How many of each player's events count; 0 for all"`
	Created   time.Time `json:"created"`
	TakenDown bool      `json:"taken_down,omitempty" doc:"By a moderator. Its name is empty, and it takes no event"`
}

// Season is a set of tournaments whose points are added up.
type Season struct {
	SeasonSummary
	Owner  Person              `json:"owner"`
	Events []TournamentSummary `json:"events" doc:"By their start. One that is not public has no id, except for the owner and those who scored in it"`
}

// SeasonList is a player's seasons, newest first.
type SeasonList struct {
	Seasons []SeasonSummary `json:"seasons"`
}

// SeasonStanding is one player's line in a season.
type SeasonStanding struct {
	Rank     int    `json:"rank" doc:"No two are the same"`
	Player   string `json:"player"`
	Name     string `json:"name" doc:"As in their latest event. Empty for someone who erased themselves, or whose name is hidden"`
	Namesake bool   `json:"namesake,omitempty" doc:"Another line has this name: show the start of player beside it"`
	Points   int    `json:"points" doc:"Of their best events"`
	Events   int    `json:"events" doc:"The finished events that they played in, and were not disqualified from"`
	Total    int    `json:"total" doc:"The points of all of those, which is the first tie-break"`
}

// SeasonStandingsPage is a page of a season's standings.
type SeasonStandingsPage struct {
	Total     int              `json:"total" doc:"How many match, on all pages"`
	Standings []SeasonStanding `json:"standings"`
	Next      string           `json:"next,omitempty"`
}
