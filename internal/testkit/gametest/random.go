package gametest

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/protocol"
)

// Random plays a whole game that its number decides: settings, moves, changes of mind, time-outs,
// absences and pauses. Sixteen numbers in a row cover each table size with both kinds of record.
// If each is not nil, it is called in the lobby and after every later command.
func Random(tb testing.TB, number uint64, each func(*Table)) *Table {
	const sizes = domain.MaxSeats - domain.MinSeats + 1
	random := rand.New(rand.NewPCG(number, 1))
	settings := randomSettings(random)
	if number/sizes%2 == 1 {
		settings.Record = protocol.RecordSealed
	}
	table := New(tb, number).Create("p0", protocol.NewTable{Settings: settings})
	for i := 1; i < domain.MinSeats+int(number%sizes); i++ {
		if random.IntN(4) == 0 {
			table.Send("p0", protocol.AddBot)
		} else {
			table.Must(fmt.Sprint("p", i), table.JoinOrder(fmt.Sprint("<é\u2028", random.Uint32())))
		}
	}
	for commands := 0; ; commands++ {
		if each != nil {
			each(table)
		}
		if table.Finished() {
			return table
		}
		require.Less(tb, commands, 10_000, "game %d does not end", number)
		table.Now = table.Now.Add(time.Duration(random.IntN(1500)) * time.Millisecond)
		table.step(random)
	}
}

func randomSettings(random *rand.Rand) protocol.Settings {
	settings := protocol.Settings{Preset: []string{protocol.PresetRulebook, protocol.PresetLong, protocol.PresetContest}[random.IntN(3)]}
	sometimes := func(least, most int) *int {
		if random.IntN(4) > 0 {
			return nil
		}
		return new(least + random.IntN(most-least+1))
	}
	settings.Options = protocol.Options{
		Life: sometimes(1, 4), Water: sometimes(0, 9), Food: sometimes(0, 9),
		BoatWood: sometimes(1, 12), BoatSeats: sometimes(2, 10), MaxRounds: sometimes(1, 6),
	}
	if storms := sometimes(0, 20); storms != nil {
		settings.Options.Deck = &protocol.Deck{Water: 10, Food: 10, Boat: 20 - *storms, Storm: *storms}
	}
	return settings
}

func (t *Table) step(random *rand.Rand) {
	if t.Phase == protocol.PhaseLobby {
		t.Send(t.Host(), protocol.Start)
		return
	}
	living := t.Living()
	seat := living[random.IntN(len(living))]
	switch roll := random.IntN(1000); {
	case roll < 100:
		t.mishap(roll, seat)
		return
	case roll < 850:
		// Mostly it is someone who has yet to move. Otherwise it may be a change of mind.
		for _, i := range random.Perm(len(living)) {
			if t.Awaits(living[i]) && !t.Seats[living[i]].Away {
				seat = living[i]
			}
		}
	}
	t.Move(seat, RandomMove(t.State, seat, random))
}

func (t *Table) mishap(roll, seat int) {
	player := t.Seats[seat]
	switch {
	case roll == 0:
		t.Send("", protocol.Abort)
	case roll < 30 && !t.Alarm().IsZero():
		t.Ring()
	case roll < 50:
		t.Send(player.Player, protocol.Leave)
	case roll < 70 && player.Away && player.Bot == "":
		newcomer := protocol.Command{Type: protocol.Reseat, Player: fmt.Sprint("q", t.Version)}
		t.Must("", protocol.Order{Command: newcomer, Replaces: player.Player})
	case roll < 80:
		t.Send(player.Player, protocol.Join)
	case roll < 90 && t.Paused():
		t.Send("", protocol.Resume)
	case roll < 85:
		t.Send(t.Host(), protocol.Pause)
	default:
		t.Must("", protocol.Order{Command: protocol.Command{Type: protocol.Extend}, From: t.Now.Add(-time.Minute), Until: t.Now})
	}
}

// RandomMove is a legal move for a living seat.
func RandomMove(state *domain.State, seat int, random *rand.Rand) protocol.Move {
	legal := state.Legal(seat)
	var move protocol.Move
	if state.Phase == protocol.PhaseChoose {
		actions := append([]protocol.Action{protocol.ActionBuild, protocol.ActionBuild, protocol.ActionBuild}, legal.Actions...)
		for range 1 + random.IntN(legal.MaxActions) {
			move.Actions = append(move.Actions, actions[random.IntN(len(actions))])
		}
		move.Swap = legal.Swap && random.IntN(3) == 0
		return move
	}
	targets := legal.Targets
	random.Shuffle(len(targets), func(i, j int) { targets[i], targets[j] = targets[j], targets[i] })
	if state.Phase == protocol.PhaseBoard {
		move.Leave = targets[:legal.Leave]
	} else if random.IntN(5) < 2 {
		move.Expel = &targets[0]
	}
	return move
}
