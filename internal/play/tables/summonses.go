package tables

import (
	"context"
	"slices"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// call is a table where a player should be, though they did not ask for it by its ID.
type call struct {
	Game   string          `json:"game"`
	Origin protocol.Origin `json:"origin"`
}

type summons struct {
	Player string    `json:"player"`
	Call   call      `json:"call"`
	Since  time.Time `json:"since"`
}

var (
	summonsTopic = bus.Topic[summons]{Name: "summons"}
	summonsQuery = rpc.Read[[]string, []summons]{Name: "summonses"}
)

// summonses indexes the live quick-match, tournament and rematch tables by player.
type summonses struct {
	byPlayer map[string][]summons
	byGame   map[string][]string
}

func newSummonses() summonses {
	return summonses{byPlayer: map[string][]summons{}, byGame: map[string][]string{}}
}

func summoned(state *domain.State) []string {
	if state.Origin == nil || state.Finished() {
		return nil
	}
	var players []string
	if state.Phase == protocol.PhaseLobby {
		players = slices.DeleteFunc(slices.Clone(state.Invited), func(player string) bool { return slices.Contains(state.Removed, player) })
	}
	for _, seat := range state.Seats {
		if seat.Bot == "" && !slices.Contains(players, seat.Player) {
			players = append(players, seat.Player)
		}
	}
	return players
}

// update gives the summonses that are new.
func (s *summonses) update(state *domain.State) (added []summons) {
	before, now := s.byGame[state.ID], summoned(state)
	for _, player := range before {
		if !slices.Contains(now, player) {
			s.byPlayer[player] = slices.DeleteFunc(s.byPlayer[player], func(one summons) bool { return one.Call.Game == state.ID })
			if len(s.byPlayer[player]) == 0 {
				delete(s.byPlayer, player)
			}
		}
	}
	for _, player := range now {
		if !slices.Contains(before, player) {
			one := summons{player, call{state.ID, *state.Origin}, state.CreatedAt}
			s.byPlayer[player], added = append(s.byPlayer[player], one), append(added, one)
		}
	}
	s.byGame[state.ID] = now
	if len(now) == 0 {
		delete(s.byGame, state.ID)
	}
	return added
}

func (m *Model) summonsesOf(_ context.Context, players []string) (found []summons, _ error) {
	m.partition.Locked(func() {
		for _, player := range players {
			for _, one := range m.summonses.byPlayer[player] {
				// A table that was parked is never observed again.
				if m.partition.Live(gameKey(one.Call.Game)) != nil {
					found = append(found, one)
				}
			}
		}
	})
	return found, nil
}
