package domain_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

var (
	water = protocol.Move{Actions: []protocol.Action{protocol.ActionWater}}
	build = protocol.Move{Actions: []protocol.Action{protocol.ActionBuild}}
)

// lobby has the people p0 (its host), p1 and so on, then the bots.
func lobby(t *testing.T, people, bots int, settings protocol.Settings) *gametest.Table {
	table := gametest.New(t, 0).Create("p0", protocol.NewTable{Settings: settings})
	for i := 1; i < people; i++ {
		table.Must(fmt.Sprint("p", i), table.JoinOrder(""))
	}
	for range bots {
		table.Send("p0", protocol.AddBot)
	}
	return table
}

func started(t *testing.T, people, bots int, settings protocol.Settings) *gametest.Table {
	table := lobby(t, people, bots, settings)
	table.Send("p0", protocol.Start)
	return table
}

// endless gives settings under which nobody dies for many rounds.
func endless(options protocol.Options) protocol.Settings {
	options.Life, options.Water, options.Food, options.MaxRounds = new(4), new(9), new(9), new(30)
	return protocol.Settings{Options: options}
}

// play has each of the players gather water, or vote no.
func play(table *gametest.Table, players ...string) (last []events.Event) {
	for _, player := range players {
		seat, _ := table.SeatOf(player)
		last = table.Move(seat, water)
	}
	return last
}

func isAway(table *gametest.Table, player string) bool {
	seat, _ := table.SeatOf(player)
	return table.Seats[seat].Away
}

func closers(decided []events.Event) (by []events.Closer) {
	for _, event := range decided {
		if closed, is := event.(*events.PhaseClosed); is {
			by = append(by, closed.By)
		}
	}
	return by
}

func refused(t *testing.T, code protocol.Code, table *gametest.Table, by string, order protocol.Order) {
	t.Helper()
	_, err := table.Try(by, order)
	assert.Equal(t, code, protocol.CodeOf(err), "%s from %q: %v", order.Type, by, err)
}

func order(command protocol.Command) protocol.Order { return protocol.Order{Command: command} }
