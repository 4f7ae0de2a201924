package season

import (
	"cmp"
	"slices"

	"hellapagos/internal/people/account"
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
	// Member is the same for a roster's entrant with the same ref and name, whichever device they played on.
	Member string `json:"member,omitempty"`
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
	byPlayer, latest := map[string]*line{}, latestPlayers(events)
	for _, e := range events {
		for _, score := range e.scores {
			player := latest(score.Player)
			l := byPlayer[player]
			if l == nil {
				l = &line{SeasonStanding: protocol.SeasonStanding{Player: player}, bestRank: score.Rank}
				byPlayer[player], lines = l, append(lines, l)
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
	return lines
}

// latestPlayers gives, for any ID that a roster's member has played under, the last.
func latestPlayers(events []*event) func(player string) string {
	byMember, next := map[string]string{}, map[string]string{}
	latest := func(player string) string {
		for next[player] != "" {
			player = next[player]
		}
		return player
	}
	for _, e := range events {
		for _, score := range e.scores {
			if before := byMember[score.Member]; before != "" && latest(before) != latest(score.Player) {
				next[latest(before)] = latest(score.Player)
			}
			if score.Member != "" {
				byMember[score.Member] = score.Player
			}
		}
	}
	return latest
}

// named leaves out those who are banned, and ranks and names the rest.
func named(lines []*line, profiles map[string]account.Profile) []*line {
	lines = slices.DeleteFunc(lines, func(l *line) bool { return profiles[l.Player].Banned })
	bearers := map[string]int{}
	for i, l := range lines {
		l.Rank = i + 1
		if accountName := profiles[l.Player].Public(); accountName != "" && !l.latest.Hidden {
			l.Name = cmp.Or(l.latest.RosterName, accountName)
			l.words = names.Searchable(l.Name)
			bearers[names.Skeleton(l.Name)]++
		}
	}
	for _, l := range lines {
		l.Namesake = l.Name != "" && bearers[names.Skeleton(l.Name)] > 1
	}
	return lines
}
