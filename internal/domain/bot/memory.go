package bot

import (
	"math"
	"slices"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// Ballots are secret, so a bot works out who votes against it from the totals, as a person would: nobody can
// name themselves, and the elder's ballot weighs 2. It holds a grudge only against a seat that is likelier
// than all others together. A voter can never clear themselves, so one player's ballots turn it against nobody else.
const (
	// alibi is what is left of the suspicion on a seat that cannot have cast a ballot.
	alibi = 0.1
	// maxGrudge is the most that a grudge counts for, in builds.
	maxGrudge = 6
)

// memory is what a bot has made of the votes so far.
type memory struct {
	// round is the last one whose vote is counted here.
	round int
	// causes has the seats that there was a motion or a call against, in the last vote that the bot took part in.
	causes seatSet
	// offences counts the votes in which someone was named without cause, twice if it was the bot.
	offences int
	// alibis counts, by seat, those of them in which the seat cannot have named anyone.
	alibis [ruleset.MaxSeats]int
	// matches counts, by seat, those in which a ballot as heavy as its own was cast, if that is more than 1.
	matches [ruleset.MaxSeats]int
}

// rememberVotes takes in the votes of the view's story that the bot has not seen yet.
func (m *mind) rememberVotes() {
	for _, round := range m.Story {
		at := slices.IndexFunc(round.Happenings, func(h protocol.Happening) bool { return h.Kind == protocol.HappenedVote })
		if at >= 0 && round.Round > m.memory.round {
			m.memory.round = round.Round
			m.rememberVote(round.Happenings[at].Named)
		}
	}
}

// noteCauses marks whom it is no offence to name in the open vote.
func (m *mind) noteCauses(motion *motion) {
	if motion.backers != 0 {
		m.memory.causes |= only(motion.target)
	}
	for seat, callers := range m.heard.against {
		if callers != 0 {
			m.memory.causes |= only(seat)
		}
	}
}

func (m *mind) rememberVote(named []int) {
	causes := m.memory.causes
	m.memory.causes = 0
	var wronged []int
	for seat, weight := range named {
		if weight > 0 && !causes.has(seat) && m.recently(seat, sabotage) == 0 {
			wronged = append(wronged, seat)
		}
	}
	if len(wronged) == 0 {
		return
	}
	m.memory.offences++
	if slices.Contains(wronged, m.You.Seat) {
		m.memory.offences++
	}
	for voter := range m.Seats {
		weight := 1 + m.game.rules.Character(m.Seats[voter].Character, m.Seats[voter].Spent).ExtraWeight
		fits := slices.ContainsFunc(wronged, func(seat int) bool { return seat != voter && named[seat] >= weight })
		switch {
		case !fits || !slices.Contains(m.Order, voter):
			m.memory.alibis[voter]++
		case weight > 1:
			m.memory.matches[voter]++
		}
	}
}

// grudges holds the offences against the seat that is probably behind them, the more the surer that is.
func (m *mind) grudges() (grudges [ruleset.MaxSeats]float64) {
	total := 0.0
	for seat := range m.Seats {
		if seat != m.You.Seat {
			grudges[seat] = math.Pow(alibi, float64(m.memory.alibis[seat])) * math.Pow(2, float64(m.memory.matches[seat]))
			total += grudges[seat]
		}
	}
	for seat := range m.Seats {
		likelihood := grudges[seat] / total
		grudges[seat] = max(2*likelihood-1, 0) * float64(min(m.memory.offences, maxGrudge))
	}
	return grudges
}
