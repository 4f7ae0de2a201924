// Package mytables tells players of the tables that wait for them, though they did not ask for one by its ID:
// a quick match's, a tournament's or a rematch.
package mytables

import (
	"context"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

type table struct {
	Game   string          `json:"game"`
	Origin protocol.Origin `json:"origin"`
	Away   bool            `json:"away,omitempty" doc:"The caller has left their seat, or stopped moving"`
	Out    bool            `json:"out,omitempty" doc:"The caller is out of the game, and has no more moves"`
}

// SchemaName keeps the name that the OpenAPI document was released with.
func (table) SchemaName() string { return "TablesCall" }

// assignment is a table, and some of the players for whom it waits.
type assignment struct {
	Players []string  `json:"players"`
	Table   table     `json:"table"`
	Since   time.Time `json:"since"`
}

// assigned is a partition's new assignment. It comes with none too, each positionInterval, so that a gateway
// learns of news that was lost on the way, or that a new owner found in the log.
type assigned struct {
	Partition int `json:"partition"`
	position
	Assignment *assignment `json:"assignment,omitempty"`
}

// position counts the assignments that one run of a partition has published.
type position struct {
	Run   string `json:"run"`
	Count int    `json:"count"`
}

const positionInterval = 5 * time.Second

var (
	assignedTopic    = bus.Topic[assigned]{Name: "assigned"}
	assignmentsQuery = rpc.Read[[]string, []*assignment]{Name: "assignments"}
)

// Index holds one partition's assignments.
type Index struct {
	partition *projector.Partition
	// byPlayer has games, and byGame players.
	byPlayer, byGame map[string][]string
	position         position
}

// NewIndex starts empty, and is filled by Observe.
func NewIndex(partition *projector.Partition) projector.Subscriber {
	return &Index{partition, map[string][]string{}, map[string][]string{}, position{Run: ids.New()}}
}

// Observe implements projector.Subscriber.
func (x *Index) Observe(change projector.Change) {
	state, isGame := change.Fold.State.(*domain.State)
	if !isGame || change.Record != nil && change.Record.HoldsOnlyMoves() {
		return
	}
	if added := x.update(state); len(added) > 0 && change.Live {
		x.position.Count++
		x.publish(assignmentAt(state, added...))
	}
}

// publish needs the partition's lock.
func (x *Index) publish(added *assignment) {
	_ = assignedTopic.Publish(x.partition.Bus, strconv.Itoa(x.partition.Number), assigned{x.partition.Number, x.position, added})
}

// Run implements projector.Subscriber.
func (x *Index) Run(ctx context.Context) error {
	stop, err := rpc.Service{assignmentsQuery.By(x.assignmentsOf)}.StartOwner(x.partition.Bus, x.partition.Number)
	if err != nil {
		return err
	}
	defer stop()
	for running := true; running; running = bus.Tick(ctx, positionInterval) {
		x.partition.Locked(func() { x.publish(nil) })
	}
	return nil
}

func assignedTo(state *domain.State) []string {
	if state.Origin == nil || state.Finished() {
		return nil
	}
	var players []string
	if state.Phase == protocol.PhaseLobby {
		players = slices.DeleteFunc(slices.Clone(state.Invited), func(player string) bool { return slices.Contains(state.Removed, player) })
	}
	for _, seat := range state.Seats {
		if seat.Bot == "" && seat.Barred == "" && !slices.Contains(players, seat.Player) {
			players = append(players, seat.Player)
		}
	}
	return players
}

// update gives the players who are new at the table.
func (x *Index) update(state *domain.State) (added []string) {
	before, now := x.byGame[state.ID], assignedTo(state)
	for _, player := range before {
		if !slices.Contains(now, player) {
			x.byPlayer[player] = slices.DeleteFunc(x.byPlayer[player], func(game string) bool { return game == state.ID })
			if len(x.byPlayer[player]) == 0 {
				delete(x.byPlayer, player)
			}
		}
	}
	for _, player := range now {
		if !slices.Contains(before, player) {
			x.byPlayer[player], added = append(x.byPlayer[player], state.ID), append(added, player)
		}
	}
	x.byGame[state.ID] = now
	if len(now) == 0 {
		delete(x.byGame, state.ID)
	}
	return added
}

func assignmentAt(state *domain.State, players ...string) *assignment {
	return &assignment{players, table{Game: state.ID, Origin: *state.Origin}, state.CreatedAt}
}

// assignmentsOf gives one for each player and table.
func (x *Index) assignmentsOf(_ context.Context, players []string) (found []*assignment, _ error) {
	x.partition.Locked(func() {
		for _, player := range players {
			for _, game := range x.byPlayer[player] {
				// A table that was parked is never observed again.
				if fold := x.partition.Live(decider.GameKey(game)); fold != nil {
					found = append(found, presentAssignment(fold.State.(*domain.State), player))
				}
			}
		}
	})
	return found, nil
}

func presentAssignment(state *domain.State, player string) *assignment {
	a := assignmentAt(state, player)
	if seat, seated := state.SeatOf(player); seated && state.Playing() {
		a.Table.Away, a.Table.Out = state.Seats[seat].Away, state.Seats[seat].Status != protocol.Alive
	}
	return a
}
