package rating

import (
	"cmp"
	"slices"

	"hellapagos/internal/protocol"
)

// recentGames is how many of a player's games are listed.
const recentGames = 10

// careers is the fold of the results stream. Its fields are exported for the snapshot.
type careers struct {
	// Seq and Game name the last result that was folded.
	Seq     uint64
	Game    string
	Players map[string]*career
	// Played counts the games, rated or not, that each person moved in and that ran to their end.
	Played map[string]int
	// Rated counts the games that were.
	Rated int
}

// tally is what a player's games add up to.
type tally struct {
	Player      string
	Skill       Skill
	Games, Wins int
}

type career struct {
	Tally tally
	// Recent is oldest first. The games themselves stay in the stream.
	Recent []step
}

// step is what one result did to a rating.
type step struct {
	Seq    uint64
	Change float64
}

func newCareers() *careers { return &careers{Players: map[string]*career{}, Played: map[string]int{}} }

// isRated is true of a game that the service seated for rating, that people played, and that ran to its end.
func isRated(result protocol.Result) bool {
	if result.Origin == nil || result.Origin.Unrated || result.Ending == protocol.Aborted || result.Ending == protocol.Abandoned {
		return false
	}
	seated := result.Origin.Kind == protocol.OriginTournament || result.Origin.Kind == protocol.OriginQuickMatch
	return seated && !slices.ContainsFunc(result.Seats, func(seat protocol.SeatResult) bool {
		return seat.Bot || protocol.IsProgram(seat.Player)
	})
}

func (cs *careers) add(seq uint64, result protocol.Result) {
	cs.Seq, cs.Game = seq, result.Game
	for _, seat := range result.Seats {
		if !seat.Bot && seat.Moves > 0 && result.Ending != protocol.Aborted && result.Ending != protocol.Abandoned {
			cs.Played[seat.Player]++
		}
	}
	if !isRated(result) {
		return
	}
	cs.Rated++
	before, won := make([]Skill, len(result.Seats)), make([]bool, len(result.Seats))
	for i, seat := range result.Seats {
		if cs.Players[seat.Player] == nil {
			cs.Players[seat.Player] = &career{Tally: tally{Player: seat.Player, Skill: Newcomer()}}
		}
		before[i], won[i] = cs.Players[seat.Player].Tally.Skill, seat.Status == protocol.Boarded
	}
	for i, after := range Rate(before, won) {
		cs.Players[result.Seats[i].Player].record(seq, after, won[i])
	}
}

func (c *career) record(seq uint64, after Skill, won bool) {
	if len(c.Recent) == recentGames {
		c.Recent = slices.Delete(c.Recent, 0, 1)
	}
	c.Recent = append(c.Recent, step{Seq: seq, Change: after.Rating() - c.Tally.Skill.Rating()})
	c.Tally.Skill = after
	c.Tally.Games++
	if won {
		c.Tally.Wins++
	}
}

func (cs *careers) tallies() []tally {
	all := make([]tally, 0, len(cs.Players))
	for _, c := range cs.Players {
		all = append(all, c.Tally)
	}
	return all
}

// byRank puts the higher rating first. The ID settles a tie, so that pages never overlap.
func byRank(a, b tally) int {
	if order := cmp.Compare(b.Skill.Rating(), a.Skill.Rating()); order != 0 {
		return order
	}
	return cmp.Compare(a.Player, b.Player)
}

func (t tally) line(rank int, name string) protocol.RatedPlayer {
	return protocol.RatedPlayer{
		ID: t.Player, Name: name, Program: protocol.IsProgram(t.Player), Rank: rank, Games: t.Games, Wins: t.Wins,
		Rating: t.Skill.Rating(), Mu: t.Skill.Mu, Sigma: t.Skill.Sigma,
	}
}
