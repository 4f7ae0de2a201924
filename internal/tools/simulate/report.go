package simulate

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"hellapagos/internal/domain"
	"hellapagos/internal/protocol"
)

// Report counts who won.
type Report struct {
	Games   int                     `json:"games"`
	Rounds  int                     `json:"rounds"`
	Endings map[protocol.Ending]int `json:"endings"`

	ByStrength map[protocol.Strength]*Tally `json:"by_strength"`
	// ByCharacter goes by the character dealt, so a drifter who swaps still counts as the drifter.
	ByCharacter map[protocol.Character]*Tally `json:"by_character"`
	BySeat      []Tally                       `json:"by_seat"`

	MedianRounds int `json:"median_rounds"`
	// Expulsions counts the games that had one. Boardings counts the boarding votes, and BoardingsByLuck those in which
	// only the lot or the turn order put the last to board above the first to be left.
	Expulsions      int `json:"games_with_expulsion"`
	Boardings       int `json:"boardings"`
	BoardingsByLuck int `json:"boardings_by_luck"`
	// Actions counts what each strength chose.
	Actions map[protocol.Strength]map[protocol.Action]int `json:"actions"`

	// lengths counts the games by their rounds.
	lengths map[int]int
}

// Tally counts seats played and won.
type Tally struct {
	Played int `json:"played"`
	Won    int `json:"won"`
	// Low and High bound the win rate with 95% confidence, by Wilson's interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Rate is the share won, from 0 to 1.
func (t *Tally) Rate() float64 { return float64(t.Won) / float64(max(t.Played, 1)) }

func newReport(plan Plan) *Report {
	return &Report{
		Endings: map[protocol.Ending]int{}, BySeat: make([]Tally, plan.Seats),
		ByStrength: map[protocol.Strength]*Tally{}, ByCharacter: map[protocol.Character]*Tally{},
		Actions: map[protocol.Strength]map[protocol.Action]int{}, lengths: map[int]int{},
	}
}

func (r *Report) add(state game) {
	r.Games++
	r.Rounds += state.Round
	r.Endings[state.Ending]++
	r.lengths[state.Round]++
	r.addVotes(state.State)
	for i, seat := range state.Seats {
		player := state.seats[i]
		if r.Actions[player.strategy] == nil {
			r.Actions[player.strategy] = map[protocol.Action]int{}
		}
		for _, action := range player.actions {
			r.Actions[player.strategy][action]++
		}
		for _, tally := range []*Tally{tallyOf(r.ByStrength, player.strategy), tallyOf(r.ByCharacter, player.dealt), &r.BySeat[i]} {
			tally.add(seat.Status == protocol.Boarded)
		}
	}
}

func (r *Report) addVotes(state *domain.State) {
	expelled, left, byLuck := false, false, false
	for i, seat := range state.Seats {
		expelled = expelled || seat.Status == protocol.Expelled
		if state.Ending == protocol.Sailed && seat.Status == protocol.Left {
			left = true
			byLuck = byLuck || slices.ContainsFunc(state.Winners(), func(winner int) bool { return state.CompareMerit(winner, i) == 0 })
		}
	}
	if expelled {
		r.Expulsions++
	}
	if left {
		r.Boardings++
	}
	if byLuck {
		r.BoardingsByLuck++
	}
}

func (r *Report) finish() {
	for games := 0; 2*games < r.Games; games += r.lengths[r.MedianRounds] {
		r.MedianRounds++
	}
}

func (t *Tally) add(won bool) {
	t.Played++
	if won {
		t.Won++
	}
	const z = 1.96
	played, rate := float64(t.Played), t.Rate()
	centre, scale := rate+z*z/(2*played), 1+z*z/played
	margin := z * math.Sqrt(rate*(1-rate)/played+z*z/(4*played*played))
	t.Low, t.High = max((centre-margin)/scale, 0), min((centre+margin)/scale, 1)
}

func tallyOf[K comparable](tallies map[K]*Tally, key K) *Tally {
	if tallies[key] == nil {
		tallies[key] = &Tally{}
	}
	return tallies[key]
}

// String lays the report out as tables.
func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d games, %.1f rounds each on average (median %d): %d sailed, %d perished, %d stranded\n",
		r.Games, float64(r.Rounds)/float64(r.Games), r.MedianRounds, r.Endings[protocol.Sailed], r.Endings[protocol.Perished], r.Endings[protocol.Stranded])
	fmt.Fprintf(&text, "%d had an expulsion, and %d a boarding vote, of which luck settled %d\n", r.Expulsions, r.Boardings, r.BoardingsByLuck)
	text.WriteString(heading("strength"))
	for _, strength := range Strategies() {
		text.WriteString(row(string(strength), r.ByStrength[strength]))
	}
	text.WriteString(heading("character"))
	for _, character := range slices.Sorted(maps.Keys(r.ByCharacter)) {
		text.WriteString(row(string(character), r.ByCharacter[character]))
	}
	text.WriteString(heading("seat"))
	for seat := range r.BySeat {
		text.WriteString(row(strconv.Itoa(seat), &r.BySeat[seat]))
	}
	fmt.Fprintf(&text, "\n%-21s %8s %8s %8s %8s\n", "choices", "water", "food", "build", "sabotage")
	for _, strength := range Strategies() {
		text.WriteString(choices(strength, r.Actions[strength]))
	}
	return text.String()
}

func heading(name string) string {
	return fmt.Sprintf("\n%-21s %8s %8s %9s  %s\n", name, "played", "won", "win rate", "95% interval")
}

func row(name string, tally *Tally) string {
	if tally == nil {
		return ""
	}
	return fmt.Sprintf("%-21s %8d %8d %8.1f%%  %.1f to %.1f\n", name, tally.Played, tally.Won, 100*tally.Rate(), 100*tally.Low, 100*tally.High)
}

func choices(strength protocol.Strength, counts map[protocol.Action]int) string {
	water, food := float64(counts[protocol.ActionWater]), float64(counts[protocol.ActionFood])
	build, sabotage := float64(counts[protocol.ActionBuild]), float64(counts[protocol.ActionSabotage])
	percent := (water + food + build + sabotage) / 100
	if percent == 0 {
		return ""
	}
	return fmt.Sprintf("%-21s %7.1f%% %7.1f%% %7.1f%% %7.1f%%\n", strength, water/percent, food/percent, build/percent, sabotage/percent)
}
