package rules

import (
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

// What the service sends between a final and its qualifiers.
const (
	// SetFeed tells a qualifier of its final.
	SetFeed protocol.TournamentAction = "set_feed"
	// Qualify tells a final how a qualifier has ended.
	Qualify protocol.TournamentAction = "qualify"
)

const (
	maxQualifiers = 32
	maxPlaces     = 1000
	// maxRanked is how far down a qualifier's standings a place can pass.
	maxRanked = 3 * maxPlaces
)

// qualifiers link a final with the tournaments that feed it. Who gets which place is in places.go.
var qualifiers = topic{
	commands: []Command{{Type: protocol.DoSetQualifiers, By: Owner, fields: "qualifiers", decide: (*State).setQualifiers}},
	events:   facts{&QualifiersSet{}, &Feed{}, &Ranking{}, &PlaceLost{}, &PlacesSettled{}},
}

func placesOf(list []protocol.Qualifier) (places int) {
	for _, qualifier := range list {
		places += qualifier.Top
	}
	return places
}

// TopOf is how many places a qualifier gives in this final, or 0.
func (s *State) TopOf(qualifier string) int {
	for _, listed := range s.Plan.Qualifiers {
		if listed.Tournament == qualifier {
			return listed.Top
		}
	}
	return 0
}

func checkQualifiers(plan protocol.TournamentPlan) error {
	if len(plan.Qualifiers) > maxQualifiers {
		return protocol.Because("too_many", "max", maxQualifiers).Refuse(protocol.BadOption, "qualifiers holds at most %d tournaments", maxQualifiers)
	}
	seen := map[string]bool{}
	for i, qualifier := range plan.Qualifiers {
		if err := within("a qualifier's top", qualifier.Top, 1, maxPlaces); err != nil {
			return err
		}
		if seen[qualifier.Tournament] {
			return protocol.Because("qualifier_twice", "number", i+1).Refuse(protocol.BadOption, "qualifier %d is listed twice", i+1)
		}
		seen[qualifier.Tournament] = true
	}
	switch places, room := placesOf(plan.Qualifiers), min(plan.MaxEntrants, maxPlaces); {
	case places > room:
		return protocol.Because("too_many_places", "places", places, "max", room).Refuse(protocol.BadOption,
			"the qualifiers give %d places, and there is room for %d: the least of max_entrants, %d, and the table_size of a final that is the only stage", places, room, maxPlaces)
	case places > 0 && plan.Repeat != nil:
		return protocol.Because("qualifiers_repeat").Refuse(protocol.BadOption, "a tournament that has qualifiers cannot repeat")
	}
	return nil
}

// setQualifiers relies on the service, which has checked who runs them, and that they form no circle.
func (s *State) setQualifiers(r request) (facts, error) {
	if s.Status != protocol.TournamentOpen {
		return nil, errStarted
	}
	plan, set := s.Plan, &QualifiersSet{Qualifiers: r.Qualifiers}
	plan.Qualifiers, r.line.Count = r.Qualifiers, len(r.Qualifiers)
	for _, former := range s.Plan.Qualifiers {
		set.Former = append(set.Former, former.Tournament)
	}
	return facts{set}, checkQualifiers(plan)
}

func (s *State) setFeed(feed *Feed) facts {
	if feed == nil || slices.ContainsFunc(s.Feeds, func(known Feed) bool { return known.Final == feed.Final && known.AsOf >= feed.AsOf }) {
		return nil
	}
	return facts{feed}
}

// Finals are those that this tournament gives places in.
func (s *State) Finals() (finals []protocol.Qualifier) {
	for _, feed := range s.Feeds {
		if feed.Top > 0 {
			finals = append(finals, protocol.Qualifier{Tournament: feed.Final, Top: feed.Top})
		}
	}
	return finals
}

// MayQualify gives the players of a qualifier that has ended, in the order of its ranked lines. It leaves out
// the service's bots, those who were put out, and those who never moved. A cancelled one has none.
func (s *State) MayQualify(lines []Line) (players []string) {
	for i := 0; i < len(lines) && len(players) < maxRanked && s.Status == protocol.TournamentOver; i++ {
		line, e := lines[i], s.Entrant(lines[i].Entrant)
		played := line.Games > 0 && !s.missedEvery(line.Entrant, func(*Table) bool { return true })
		if played && e.Bot == "" && e.Player != "" && !isRuling(e.Out) {
			players = append(players, e.Player)
		}
	}
	return players
}

func (s *State) qualify(ranking *Ranking) facts {
	if ranking == nil || s.Status != protocol.TournamentOpen || s.TopOf(ranking.Qualifier) == 0 {
		return nil
	}
	if slices.ContainsFunc(s.Rankings, func(known Ranking) bool { return known.Qualifier == ranking.Qualifier && known.AsOf >= ranking.AsOf }) {
		return nil
	}
	return facts{ranking}
}

// QualifiersSet replaces the plan's qualifiers. Former are those that it had.
type QualifiersSet struct {
	Qualifiers []protocol.Qualifier `json:"qualifiers,omitempty"`
	Former     []string             `json:"former,omitempty"`
}

func (*QualifiersSet) EventType() string { return "qualifiers_set" }

func (e *QualifiersSet) apply(s *State, _ time.Time) {
	s.Plan.Qualifiers, s.PlacesStale = e.Qualifiers, true
	var kept []Ranking
	for _, ranking := range s.Rankings {
		if s.TopOf(ranking.Qualifier) > 0 {
			kept = append(kept, ranking)
		}
	}
	s.Rankings = kept
}

// Feed says how many places a qualifier gives in a final, as of so many events of the final's log. With 0 it feeds it no longer.
type Feed struct {
	Final string `json:"final"`
	Top   int    `json:"top"`
	AsOf  int    `json:"as_of"`
}

func (*Feed) EventType() string { return "feed_set" }

func (e *Feed) apply(s *State, _ time.Time) {
	s.Feeds = append(slices.DeleteFunc(s.Feeds, func(known Feed) bool { return known.Final == e.Final }), *e)
}

// Ranking is who may take a qualifier's places, best first, as of so many events of the qualifier's log.
type Ranking struct {
	Qualifier string   `json:"qualifier"`
	AsOf      int      `json:"as_of"`
	Players   []string `json:"players,omitempty"`
}

func (*Ranking) EventType() string { return "qualifier_ranked" }

func (e *Ranking) apply(s *State, _ time.Time) {
	if at := slices.IndexFunc(s.Rankings, func(known Ranking) bool { return known.Qualifier == e.Qualifier }); at >= 0 {
		s.Rankings[at] = *e
	} else {
		s.Rankings = append(s.Rankings, *e)
	}
	s.reviewPlaces()
}
