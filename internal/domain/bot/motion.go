package bot

import (
	"math/bits"
	"slices"

	"hellapagos/internal/domain/ruleset"
)

// Every yes counts, whoever it names, so scattered names would let one stray ballot pick who goes. Bots therefore all
// work out the same motion from what everyone can see and has heard, and those whom it serves vote for it.
const (
	// minGain is the least rise in its chance of winning for which a bot votes yes unasked. For a call it needs
	// minGainOnCall more than it had in view.
	minGain, minGainOnCall = 0.027, 0.01
	// anyGain lets every seat back a motion.
	anyGain = -1
	// voteHorizon is the most rounds from sailing at which the boat can spare a builder. A table of up to smallTable
	// seats misses one more.
	voteHorizon, smallTable, smallTableHorizon = 4.5, 4, 2
)

// seatSet has a bit for each seat.
type seatSet uint16

func only(seat int) seatSet         { return 1 << seat }
func (s seatSet) has(seat int) bool { return s&only(seat) != 0 }
func (s seatSet) size() int         { return bits.OnesCount16(uint16(s)) }

// calls is what has been said in the open vote.
type calls struct {
	// against has, by seat, those who have called for its expulsion.
	against [ruleset.MaxSeats]seatSet
	// no has those who have called for nobody's.
	no seatSet
}

// motion is an expulsion and those who vote for it. With no backers there is none.
type motion struct {
	target  int
	backers seatSet
	// gains is what it adds to each seat's chance of winning.
	gains [ruleset.MaxSeats]float64
}

// ballots is how hard bots in all seats would vote.
func (g *model) ballots(heard *calls) (ballots [ruleset.MaxSeats]int) {
	m := g.motion(heard)
	for seat := range g.seats {
		ballots[seat] = nobody
		if m.backers.has(seat) {
			ballots[seat] = m.target
		}
	}
	return ballots
}

// motion is against a saboteur who is past forgiving, or else whichever serves the most players.
func (g *model) motion(heard *calls) motion {
	var buffer [ruleset.MaxSeats]int
	standing := g.standing(&buffer)
	for _, seat := range slices.Backward(standing) {
		if !g.forgivable(&g.players[seat], 0) {
			return motion{target: seat, backers: ^only(seat)}
		}
	}
	// Nobody is blamed for a first round, and nobody need go while all fit.
	if g.round == 1 || len(standing) <= g.table.BoatSeats {
		return motion{}
	}
	d := debate{race: g.race(standing), voters: standing, heard: heard}
	if d.runners <= g.table.BoatSeats {
		return motion{}
	}
	return d.settle()
}

// debate finds one vote's motion.
type debate struct {
	race
	// voters are in the order of standing.
	voters []int
	heard  *calls
	// now is each seat's chance of winning if nobody goes.
	now [ruleset.MaxSeats]float64
}

// settle weighs motions against this round's saboteurs and the two who vie for the boat's last seat. One against a seat
// that has been called for replaces the best of those, if it serves as many players better.
func (d *debate) settle() (best motion) {
	d.now = d.chances(nobody)
	runners, seats := d.ranked[:d.runners], d.table.BoatSeats
	rounds := d.roundsLeft(len(d.voters))
	canSpare := rounds <= smallTableHorizon || rounds <= voteHorizon && d.seats > smallTable
	propose := func(target int) {
		// A vote against the diplomat costs no builder, and opens the way for a later one.
		margin, immune := minGain, d.players[target].ability.Immune
		if immune {
			margin = anyGain
		}
		if !canSpare && !immune {
			return
		}
		if m := d.weigh(target, margin, &motion{}); m.backers.size() > best.backers.size() && d.mayCarry(&m) {
			best = m
		}
	}
	for _, seat := range runners {
		if d.players[seat].sabotages > 0 {
			propose(seat)
		}
	}
	propose(runners[seats])
	propose(runners[seats-1])

	unasked := best
	for _, seat := range runners {
		if !canSpare || d.heard.against[seat] == 0 || unasked.backers != 0 && seat == unasked.target {
			continue
		}
		if m := d.weigh(seat, minGainOnCall, &unasked); m.backers.size() >= best.backers.size() && d.mayCarry(&m) {
			best = m
		}
	}
	return best
}

// weigh counts as backers those who have called for an expulsion, and those who gain a margin more by it than by a rival motion.
func (d *debate) weigh(target int, margin float64, rival *motion) motion {
	m, then := motion{target: target, backers: d.heard.against[target]}, d.chances(target)
	for _, seat := range d.ranked[:d.runners] {
		m.gains[seat] = then[seat] - d.now[seat]
		if seat != target && m.gains[seat] > max(rival.gains[seat], 0)+margin && !d.heard.no.has(seat) {
			m.backers |= only(seat)
		}
	}
	return m
}

// mayCarry says that a motion has a majority, or lacks one ballot that nobody has refused. It also needs so many
// backers that no one voter could carry the vote with their yes and have another name win.
func (d *debate) mayCarry(m *motion) bool {
	total, yes := 0, 0
	for _, seat := range d.voters {
		total += d.players[seat].weight()
		if m.backers.has(seat) {
			yes += d.players[seat].weight()
		}
	}
	last := len(d.voters) - 1
	// Among four voters with the elder, what follows shields all but the lowest and the elder. That would single the elder out.
	if len(d.voters) == 4 && d.players[m.target].weight() > 1 && d.voters[last] != m.target {
		return false
	}
	for _, seat := range d.voters {
		own, rest := d.players[seat].weight(), yes
		if m.backers.has(seat) {
			rest -= own
		}
		// A tie between names goes against the lowest in standing.
		winsTie := d.voters[last] == m.target || d.voters[last] == seat && d.voters[last-1] == m.target
		if outnames := own > rest || own == rest && !winsTie; outnames && 2*(rest+own) > total {
			return false
		}
	}
	if refused := d.heard.no&^only(m.target) != 0; !refused {
		yes++
	}
	return 2*yes > total
}
