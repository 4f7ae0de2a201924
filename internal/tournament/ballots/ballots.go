// Package ballots weighs the ballots of a finished game for signs that two players pooled them.
//
// Agreeing with someone else at the table is no evidence, and nor is saying no. A pair scores only when the two
// name the same seats and nobody else does. The scores of several games add up.
package ballots

import (
	"math"

	"hellapagos/internal/protocol"
)

// What one vote adds to a pair's score. BenchmarkRingFlags measures them.
const (
	// An honest player's ballot at the boat varies more, so a match tells more there.
	scoreApartAtBoat = 3.0
	scoreApartInVote = 2.2
	scoreDiffer      = -1.5
	// scoreAgainst is for a ballot that names the other of the pair.
	scoreAgainst = -4.0
	// maxScore bounds what one game tells. Within a game, people keep a grudge from vote to vote.
	maxScore = 4.0
)

// ScoreUnit is a score of 1.
const ScoreUnit = 10

// Tally is how one pair voted in one game.
type Tally struct {
	// Ballots counts the votes in which both cast one. In Alike of them the two were the same, and in
	// Apart of those they named someone, and nobody else's was the same.
	Ballots, Alike, Apart uint8
	Score                 int8
}

// Table holds a Tally for each pair of seats. It is packed, since a log holds one for every game.
type Table []byte

const tallyBytes = 4

func sizeOf(seats int) int { return seats * (seats - 1) / 2 * tallyBytes }

// Fits says whether the table is one of so many seats.
func (t Table) Fits(seats int) bool { return len(t) == sizeOf(seats) }

func (t Table) bytesOf(a, b int) []byte {
	at := sizeOf(max(a, b)) + min(a, b)*tallyBytes
	return t[at : at+tallyBytes]
}

// Pair is the tally of two different seats.
func (t Table) Pair(a, b int) Tally {
	packed := t.bytesOf(a, b)
	return Tally{packed[0], packed[1], packed[2], int8(packed[3])}
}

// Reorder gives the table whose seat i is this one's seats[i].
func (t Table) Reorder(seats []int) Table {
	var reordered Table
	for i, a := range seats {
		for _, b := range seats[:i] {
			reordered = append(reordered, t.bytesOf(a, b)...)
		}
	}
	return reordered
}

// vote is one phase's ballots.
type vote struct {
	// cast goes by the voter's seat. A ballot is the set of the seats that it names.
	cast       map[int]uint16
	scoreApart float64
}

// Weigh tallies a game from its rounds, with every secret move.
func Weigh(seats int, rounds []protocol.Round) Table {
	var votes []vote
	for _, round := range rounds {
		votes = append(votes, vote{ballotsOf(round, protocol.PhaseVote), scoreApartInVote}, vote{ballotsOf(round, protocol.PhaseBoard), scoreApartAtBoat})
	}
	var table Table
	for a := range seats {
		for b := range a {
			tally := weighPair(votes, a, b)
			table = append(table, tally.Ballots, tally.Alike, tally.Apart, byte(tally.Score))
		}
	}
	return table
}

func ballotsOf(round protocol.Round, phase protocol.Phase) map[int]uint16 {
	cast := map[int]uint16{}
	for _, made := range round.Moves {
		if made.Phase != phase || made.Replaced {
			continue
		}
		var named uint16
		for _, seat := range made.Move.Leave {
			named |= 1 << seat
		}
		if made.Move.Expel != nil {
			named = 1 << *made.Move.Expel
		}
		cast[made.Seat] = named
	}
	return cast
}

func weighPair(votes []vote, a, b int) (tally Tally) {
	score := 0.0
	for _, v := range votes {
		ofA, votedA := v.cast[a]
		ofB, votedB := v.cast[b]
		if !votedA || !votedB || tally.Ballots == math.MaxUint8 {
			continue
		}
		tally.Ballots++
		switch {
		case ofA>>b&1 == 1 || ofB>>a&1 == 1:
			score += scoreAgainst
		case ofA != ofB:
			score += scoreDiffer
		default:
			tally.Alike++
			if v.standsApart(ofA) {
				tally.Apart++
				score += v.scoreApart
			}
		}
	}
	tally.Score = int8(math.Round(ScoreUnit * max(-maxScore, min(score, maxScore))))
	return tally
}

// standsApart says that a pair's ballot names someone, and that others could have cast it and none did.
func (v vote) standsApart(ballot uint16) bool {
	const pair = 2
	could, did := 0, 0
	for seat, other := range v.cast {
		// Nobody can name their own seat.
		if ballot>>seat&1 == 0 {
			could++
		}
		if other == ballot {
			did++
		}
	}
	return ballot != 0 && could > pair && did == pair
}
