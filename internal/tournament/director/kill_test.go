package director_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/operator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/rules"
)

// storage reaches a server's data, whether it runs or has been killed.
func storage(t *testing.T, server *apptest.Child, use func(*app.Process)) {
	operator, err := operator.Installation{Data: server.Data, NATSFlags: app.NATSFlags{Replicas: 1}}.Open(t.Context())
	require.NoError(t, err)
	defer func() { require.NoError(t, operator.Stop()) }()
	use(operator)
}

// crash kills the server once the tournament's log has another record with an event of a type,
// and gives the state that the log was left in.
func crash(t *testing.T, server *apptest.Child, event apptest.Tournament, eventType string, cause func()) (state *rules.State) {
	key := decider.Key{Kind: decider.Tournament, ID: event.ID}
	storage(t, server, func(operator *app.Process) {
		after, err := operator.Bus.LastSeq(t.Context(), key)
		require.NoError(t, err)
		cause()
		seen := false
		apptest.Until(t, "a record holds "+eventType, func() bool {
			require.NoError(t, operator.Bus.ReadLog(t.Context(), key, after, func(stored decider.Stored) error {
				after, seen = stored.Seq, seen || bytes.Contains(stored.Data, []byte(`"`+eventType+`"`))
				return nil
			}))
			return seen
		})
		server.Kill()
	})
	storage(t, server, func(operator *app.Process) {
		log, err := operator.Bus.Log(t.Context(), key)
		require.NoError(t, err)
		fold, err := rules.Kind.Replay(event.ID, log)
		require.NoError(t, err)
		state = fold.State.(*rules.State)
	})
	server.Restart()
	return state
}

func TestKillBetweenThePartsOfASeating(t *testing.T) {
	const entrants = 25_010
	var event apptest.Tournament
	var left *rules.State
	// The kill races the last part, so it is tried until it wins.
	for try := 1; ; try++ {
		server := apptest.StartProcess(t, "--sync", "interval")
		event = server.SignUp("Organiser").Host(apptest.Swiss(1, 10))
		event.Send("add_bots", "count", entrants).OK()
		left = crash(t, server, event, "tables_seated", func() { event.Send("start").OK() })
		if left.Seating && len(left.Tables) > 0 {
			break
		}
		server.Kill()
		require.Less(t, try, 20, "no kill came between two parts")
	}
	t.Logf("killed with %d of %d tables seated", len(left.Tables), entrants/10)

	event.Await(func(seen protocol.Tournament) bool { return seen.Tables >= entrants/10 })
	event.Send("pause").OK()
	seats, tables := map[int]int{}, event.Tables()
	require.Len(t, tables, entrants/10)
	for i, table := range tables {
		for position, seat := range table.Seats {
			seats[seat.Entrant]++
			if i < len(left.Tables) && left.Tables[i].Entrants[position] != seat.Entrant {
				t.Fatalf("table %d has changed", i+1)
			}
		}
	}
	require.Len(t, seats, entrants)
}

func TestKillWhileTablesAreMadeAndResultsComeIn(t *testing.T) {
	// A round has more tables than are played at once, so each kill finds some made and some not.
	const entrants, tables = 150, 50
	server := apptest.StartProcess(t)
	event := server.SignUp("Organiser").Host(apptest.Object{"table_size": 3, "preset": "rulebook", "stages": []apptest.Object{
		{"format": "swiss", "rounds": 1}, {"format": "swiss", "rounds": 1, "wait": true},
	}})
	event.Send("add_bots", "count", entrants).OK()

	left := crash(t, server, event, "tables_seated", func() { event.Send("start").OK() })
	t.Logf("killed with %d of %d tables open", left.Open, len(left.Tables))
	event.Await(func(seen protocol.Tournament) bool { return seen.WaitingForGo })
	left = crash(t, server, event, "game_ended", func() { event.Send("go").OK() })
	t.Logf("killed with %d of the second round's %d tables open", left.Open, tables)

	event.Await(apptest.Over)
	require.Len(t, event.Tables(), 2*tables)
	event.RequireRecount()
	for _, standing := range event.Standings() {
		require.Equal(t, 2, standing.Games)
	}
	storage(t, server, func(operator *app.Process) {
		made := 0
		for partition := range operator.Bus.Partitions() {
			require.NoError(t, operator.Bus.Partition(partition).ScanRecords(t.Context(), 0, func(stored decider.Stored) error {
				if stored.Key.Kind == decider.Game {
					made += bytes.Count(stored.Data, []byte(`"type":"created"`))
				}
				return nil
			}))
		}
		require.Equal(t, 2*tables, made)
	})
}
