package season

import (
	"cmp"
	"slices"

	"hellapagos/internal/people/names"
	"hellapagos/internal/protocol"
)

// Score is a person's result in a finished tournament.
type Score struct {
	Player string `json:"player"`
	Points int    `json:"points"`
	Rank   int    `json:"rank"`
	// RosterName is empty for someone who joined by themselves. Hidden says that an organiser hid their name.
	RosterName string `json:"name,omitempty"`
	Hidden     bool   `json:"hidden,omitempty"`
}

// line is a player's part of a season's table.
type line struct {
	protocol.SeasonStanding
	points   []int
	bestRank int
	latest   Score
	// words is the name as a search compares it.
	words string
}

// addUp ranks the players of some events, which come oldest first.
func addUp(events []*event, best int) []*line {
	var lines []*line
	byPlayer := map[string]*line{}
	for _, e := range events {
		for _, score := range e.scores {
			l := byPlayer[score.Player]
			if l == nil {
				l = &line{SeasonStanding: protocol.SeasonStanding{Player: score.Player}, bestRank: score.Rank}
				byPlayer[score.Player], lines = l, append(lines, l)
			}
			l.points, l.bestRank, l.latest = append(l.points, score.Points), min(l.bestRank, score.Rank), score
		}
	}
	for _, l := range lines {
		slices.SortFunc(l.points, func(a, b int) int { return b - a })
		for i, points := range l.points {
			l.Total += points
			if best == 0 || i < best {
				l.Points += points
			}
		}
		l.Events = len(l.points)
	}
	slices.SortFunc(lines, func(a, b *line) int {
		return cmp.Or(b.Points-a.Points, b.Total-a.Total, a.bestRank-b.bestRank, a.latest.Rank-b.latest.Rank, cmp.Compare(a.Player, b.Player))
	})
	for i, l := range lines {
		l.Rank = i + 1
	}
	return lines
}

// name gives a line its name. accountName is empty if the player is erased, or the site hides their name.
func (l *line) name(accountName string) {
	if accountName != "" && !l.latest.Hidden {
		l.Name = cmp.Or(l.latest.RosterName, accountName)
		l.words = names.Searchable(l.Name)
	}
}
