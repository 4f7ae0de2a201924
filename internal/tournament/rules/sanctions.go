package rules

import (
	"time"

	"hellapagos/internal/protocol"
)

// Moderate is the service's command that brings the site's moderators' word to the tournament.
const Moderate protocol.TournamentAction = "moderate"

var sanctions = topic{events: facts{&Moderated{}}}

// Moderated is what holds for the tournament, as of so many events of its moderation log.
type Moderated struct {
	AsOf     int  `json:"as_of"`
	Unlisted bool `json:"unlisted,omitempty"`
}

func (s *State) moderate(r request) facts {
	if r.Moderated == nil || r.Moderated.AsOf <= s.Moderated.AsOf {
		return nil
	}
	return facts{r.Moderated}
}

func (*Moderated) EventType() string { return "moderated" }

func (e *Moderated) apply(s *State, _ time.Time) { s.Moderated = *e }

// IsListed says that the tournament belongs on the public list.
func (s *State) IsListed() bool { return s.Plan.Public && !s.Moderated.Unlisted }
