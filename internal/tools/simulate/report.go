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

var strengths = []protocol.Strength{protocol.Easy, protocol.Normal, protocol.Hard}

// Report counts who won.
type Report struct {
	Games   int                     `json:"games"`
	Rounds  int                     `json:"rounds"`
	Endings map[protocol.Ending]int `json:"endings"`

	ByStrength map[protocol.Strength]*Tally `json:"by_strength"`
	// ByCharacter goes by the character dealt, so a drifter who swaps still counts as the drifter.
	ByCharacter map[protocol.Character]*Tally `json:"by_character"`
	BySeat      []Tally                       `json:"by_seat"`
}

// Tally counts seats played and won.
type Tally struct {
	Played int `json:"played"`
	Won    int `json:"won"`
}

// Rate is the share won, from 0 to 1.
func (t *Tally) Rate() float64 { return float64(t.Won) / float64(max(t.Played, 1)) }

func newReport(plan Plan) *Report {
	return &Report{
		Endings: map[protocol.Ending]int{}, BySeat: make([]Tally, plan.Seats),
		ByStrength: map[protocol.Strength]*Tally{}, ByCharacter: map[protocol.Character]*Tally{},
	}
}

func (r *Report) add(state *domain.State) {
	r.Games++
	r.Rounds += state.Round
	r.Endings[state.Ending]++
	characters := dealt(state)
	for i, seat := range state.Seats {
		for _, tally := range []*Tally{tallyOf(r.ByStrength, seat.Bot), tallyOf(r.ByCharacter, characters[i]), &r.BySeat[i]} {
			tally.Played++
			if seat.Status == protocol.Boarded {
				tally.Won++
			}
		}
	}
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
	fmt.Fprintf(&text, "%d games, %.1f rounds each on average: %d sailed, %d perished, %d stranded\n",
		r.Games, float64(r.Rounds)/float64(r.Games), r.Endings[protocol.Sailed], r.Endings[protocol.Perished], r.Endings[protocol.Stranded])
	text.WriteString(heading("strength"))
	for _, strength := range strengths {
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
	return text.String()
}

func heading(name string) string {
	return fmt.Sprintf("\n%-10s %8s %8s %9s\n", name, "played", "won", "win rate")
}

// row ends with the rate's 95% margin of error.
func row(name string, tally *Tally) string {
	if tally == nil {
		return ""
	}
	rate := tally.Rate()
	margin := 1.96 * math.Sqrt(rate*(1-rate)/float64(tally.Played))
	return fmt.Sprintf("%-10s %8d %8d %8.1f%% ±%.1f\n", name, tally.Played, tally.Won, 100*rate, 100*margin)
}
