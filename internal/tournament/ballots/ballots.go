// Package ballots weighs the ballots of a finished game for signs that two players pooled them.
//
// A pair's score is a log-likelihood ratio, so the scores of several games add up. A pooling pair is taken
// to cast the same ballot nearly always, and an honest one about as often as the rest of the table casts it.
package ballots

import (
	"math"

	"hellapagos/internal/protocol"
)

// How often a pair's ballots are the same.
const (
	alikeIfPooling = 0.97
	// With nobody else to compare with, honest players mostly both say no, and less often name the same seats.
	bothSayNo     = 0.85
	bothNameSeats = 0.25
	// scoreDiffer and scoreAgainst are for ballots that differ, and for one that names the other player.
	scoreDiffer  = -1.5
	scoreAgainst = -2.5
	// maxScore bounds what one game tells. Within a game, people keep a grudge from vote to vote.
	maxScore = 4.0
)

// ScoreUnit is a score of 1.
const ScoreUnit = 10

// Tally is how one pair voted in one game.
type Tally struct {
	// Ballots counts the votes in which both cast one. In Alike of them the two were the same, and in
	// Apart of those nobody else's was.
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

// vote holds each ballot of one phase, by the voter's seat, as a set of the seats that it names.
type vote map[int]uint16

// Weigh tallies a game from its rounds, with every secret move.
func Weigh(seats int, rounds []protocol.Round) Table {
	var votes []vote
	for _, round := range rounds {
		votes = append(votes, voteOf(round, protocol.PhaseVote), voteOf(round, protocol.PhaseBoard))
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

func voteOf(round protocol.Round, phase protocol.Phase) vote {
	cast := vote{}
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
	for _, cast := range votes {
		ofA, votedA := cast[a]
		ofB, votedB := cast[b]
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
			chance, alone := cast.chanceOf(ofA)
			score += math.Log(alikeIfPooling / min(chance, alikeIfPooling))
			tally.Alike++
			if alone {
				tally.Apart++
			}
		}
	}
	tally.Score = int8(math.Round(ScoreUnit * max(-maxScore, min(score, maxScore))))
	return tally
}

// chanceOf is how likely an honest player is to cast a ballot that a pair has cast, going by the other voters.
func (v vote) chanceOf(ballot uint16) (chance float64, alone bool) {
	const pair = 2
	could, did := -pair, -pair
	for seat, other := range v {
		// Nobody can name their own seat.
		if ballot>>seat&1 == 0 {
			could++
		}
		if other == ballot {
			did++
		}
	}
	prior := bothNameSeats
	if ballot == 0 {
		prior = bothSayNo
	}
	return (float64(did) + prior) / float64(could+1), did == 0
}
