package rules

import (
	"time"

	"hellapagos/internal/protocol"
)

var seasons = topic{
	commands: []Command{{Type: protocol.DoSetSeason, By: Owner, fields: "season", afterEnd: true, decide: (*State).setSeason}},
	events:   facts{&SeasonSet{}},
}

// setSeason relies on the service, which has checked who owns the season.
func (s *State) setSeason(r request) (facts, error) { return facts{&SeasonSet{Season: r.Season}}, nil }

// SeasonSet makes the tournament count for a season, or for none.
type SeasonSet struct {
	Season string `json:"season"`
}

func (*SeasonSet) EventType() string { return "season_set" }

func (e *SeasonSet) apply(s *State, _ time.Time) { s.Plan.Season = e.Season }
