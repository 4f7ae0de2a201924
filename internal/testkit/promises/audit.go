// Package promises compares what players were told with what the log holds. The seeded simulation
// and the chaos run both end with it.
package promises

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hellapagos/internal/pipeline/decider"
)

// Breach is a kind of broken promise.
type Breach string

// The breaches, each of which has its checker.
const (
	Lost       Breach = "accepted moves lost"
	Twice      Breach = "moves applied twice"
	Forked     Breach = "forked histories"
	Phantom    Breach = "views of moves that are not in the log"
	Missed     Breach = "moves missed because of an outage"
	Unfinished Breach = "games that did not end"
)

// Breaches lists them all.
var Breaches = []Breach{Lost, Twice, Forked, Phantom, Missed, Unfinished}

// Digest stands for some bytes.
type Digest [sha256.Size]byte

// Sum gives the digest.
func Sum(data []byte) Digest { return sha256.Sum256(data) }

// Ack is a command that a player was told is stored.
type Ack struct {
	Player, ID string
	Version    int
}

// Sighting is a view that was shown to a player, or with no player to a spectator.
type Sighting struct {
	Player  string
	Version int
	View    Digest
}

// Witnessed is a record that some reader found in the event stream while the run went on.
type Witnessed struct {
	Seq    uint64
	Record Digest
}

// Turn is one player's part in one step.
type Turn struct {
	Player string
	Step   int
}

// Game is the evidence of one game.
type Game struct {
	Acks      []Ack
	Sightings []Sighting
	Witnessed []Witnessed
	// Diligent lists the players who move as soon as they can, so that a move they miss is our fault.
	Diligent []string
	// InTime lists the moves that are known to have reached the bus before their deadline.
	InTime []Turn
	// Log and HasResult are read once everything has healed.
	Log       []decider.Stored
	HasResult bool
}

// Report is what the checkers found, and how much they had to go on.
type Report struct {
	Findings                                     map[Breach][]string
	Games, Acks, Sightings, Extensions, TimeOuts int
}

// Check audits games by their IDs. name gives the names that the views were drawn with.
func Check(games map[string]*Game, name func(player string) string) *Report {
	report := &Report{Findings: map[Breach][]string{}}
	for _, id := range slices.Sorted(maps.Keys(games)) {
		game := games[id]
		report.Games++
		report.Acks += len(game.Acks)
		report.Sightings += len(game.Sightings)
		check(id, game, name, report)
	}
	return report
}

// Clean says that no checker found anything.
func (r *Report) Clean() bool { return len(r.Findings) == 0 }

func (r *Report) String() string {
	const examples = 5
	var text strings.Builder
	fmt.Fprintf(&text, "%d games, %d acknowledgements, %d views, %d extensions, %d time-outs\n", r.Games, r.Acks, r.Sightings, r.Extensions, r.TimeOuts)
	for _, breach := range Breaches {
		findings := r.Findings[breach]
		fmt.Fprintf(&text, "%6d %s\n", len(findings), breach)
		for _, finding := range findings[:min(len(findings), examples)] {
			fmt.Fprintf(&text, "         %s\n", finding)
		}
	}
	return text.String()
}
