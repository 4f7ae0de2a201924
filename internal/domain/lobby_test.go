package domain_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

func TestCreate(t *testing.T) {
	table := gametest.New(t, 0)
	refused(t, protocol.NotFound, table, "p0", gametest.Plain(protocol.Join))
	table.Create("p0", protocol.NewTable{Bots: []protocol.Strength{protocol.Hard}, Invited: []string{"p1"}})
	assert.Equal(t, "p0", table.Host())
	assert.Equal(t, []string{"p1"}, table.Invited)
	assert.Equal(t, domain.Seat{Player: "bot-1", Bot: protocol.Hard, Status: protocol.Alive}, table.Seats[1])
	assert.JSONEq(t, `{"preset":"rulebook","record":"open","timers":{"choose":45,"vote":60,"board":60}}`, toJSON(t, table.Settings))

	assert.Empty(t, table.Send("p0", protocol.Create))
	assert.Empty(t, table.Send("", protocol.Create))
	refused(t, protocol.Conflict, table, "p1", gametest.Plain(protocol.Create))
}

func TestOnlyTheServiceSeatsATable(t *testing.T) {
	seed, three := strings.Repeat("ab", 32), []protocol.Sitter{{Player: "a"}, {Player: "b"}, {Bot: protocol.Easy}}
	create := func(table protocol.NewTable) protocol.Order {
		return protocol.Order{Command: protocol.Command{Type: protocol.Create}, Table: &table}
	}
	table := gametest.New(t, 0)
	refused(t, protocol.Malformed, table, "a", create(protocol.NewTable{Seated: three}))
	refused(t, protocol.Malformed, table, "a", create(protocol.NewTable{Seed: seed}))
	refused(t, protocol.Malformed, table, "a", create(protocol.NewTable{Origin: &protocol.Origin{Kind: protocol.OriginTournament}}))
	refused(t, protocol.TableFull, table, "a", create(protocol.NewTable{Bots: make([]protocol.Strength, 10)}))
	refused(t, protocol.TooFewPlayers, table, "", create(protocol.NewTable{Seated: three[:2]}))
	refused(t, protocol.Malformed, table, "", create(protocol.NewTable{Seated: slices.Repeat(three, 2)}))
	refused(t, protocol.Malformed, table, "", create(protocol.NewTable{Seated: three, Seed: "ab"}))

	table.Must("", create(protocol.NewTable{Seated: three, Seed: seed}))
	assert.Equal(t, protocol.PhaseChoose, table.Phase)
	assert.Equal(t, seed, table.Seed)
	assert.Empty(t, table.Host())
	refused(t, protocol.NotHost, table, "a", gametest.Plain(protocol.Pause))
}

func TestPlayersCannotSendTheServicesCommands(t *testing.T) {
	table := started(t, 3, 0, protocol.Settings{})
	for _, kind := range []protocol.CommandType{protocol.TimeOut, protocol.Extend, protocol.Prolong, protocol.Reseat, protocol.Abort, "", "fly"} {
		refused(t, protocol.Malformed, table, "p0", gametest.Plain(kind))
	}
	for _, body := range []string{``, `{`, `[]`, `{"type":"choose","step":"1"}`} {
		_, err := table.Decide(decider.Command{By: "p0", Body: []byte(body)})
		assert.Equal(t, protocol.Malformed, protocol.CodeOf(err), body)
	}
}

func TestBadSettingsNameTheOption(t *testing.T) {
	for settings, cause := range map[string]string{
		`{"preset":"short"}`:                          "preset",
		`{"record":"shut"}`:                           "record",
		`{"options":{"life":0}}`:                      "life must be from 1 to 4",
		`{"options":{"life":5}}`:                      "life",
		`{"options":{"water":10}}`:                    "water must be from 0 to 9",
		`{"options":{"food":-1}}`:                     "food must be from 0 to 9",
		`{"options":{"boat_wood":41}}`:                "boat_wood must be from 1 to 40",
		`{"options":{"boat_seats":1}}`:                "boat_seats must be from 2 to 10",
		`{"options":{"max_rounds":31}}`:               "max_rounds must be from 1 to 30",
		`{"options":{"deck":{"water":39}}}`:           "deck must have 40 cards, not 39",
		`{"options":{"deck":{"food":41,"storm":-1}}}`: "deck.food",
		`{"timers":{"choose":0}}`:                     "timers.choose must be from 1 to 86400",
		`{"timers":{"vote":86401}}`:                   "timers.vote",
		`{"timers":{"board":-1}}`:                     "timers.board",
	} {
		var parsed protocol.Settings
		require.NoError(t, json.Unmarshal([]byte(settings), &parsed))
		assert.ErrorContains(t, domain.CheckSettings(parsed), "bad_option: "+cause)
	}
}

func TestOnlyTheHostRunsTheLobby(t *testing.T) {
	table := lobby(t, 2, 0, protocol.Settings{})
	long := &protocol.Settings{Preset: protocol.PresetLong}
	for _, kind := range []protocol.CommandType{protocol.Start, protocol.AddBot, protocol.Remove, protocol.Configure} {
		command := order(protocol.Command{Type: kind, Player: "p0", Settings: long})
		refused(t, protocol.NotHost, table, "p1", command)
		refused(t, protocol.NotSeated, table, "stranger", command)
	}
	refused(t, protocol.TooFewPlayers, table, "p0", gametest.Plain(protocol.Start))
	refused(t, protocol.BadOption, table, "p0", order(protocol.Command{Type: protocol.AddBot, Strength: "wise"}))
	refused(t, protocol.BadOption, table, "p0", order(protocol.Command{Type: protocol.Configure, Settings: &protocol.Settings{Preset: "x"}}))
	table.Must("p0", order(protocol.Command{Type: protocol.Configure, Settings: long}))
	for range 8 {
		table.Send("p0", protocol.AddBot)
	}
	refused(t, protocol.TableFull, table, "p0", gametest.Plain(protocol.AddBot))
	refused(t, protocol.TableFull, table, "late", gametest.Plain(protocol.Join))

	table.Send("p0", protocol.Start)
	assert.Equal(t, 30, table.Rules.BoatWood)
	for _, kind := range []protocol.CommandType{protocol.Start, protocol.AddBot, protocol.Remove} {
		refused(t, protocol.AlreadyStarted, table, "p0", gametest.Plain(kind))
	}
	refused(t, protocol.AlreadyStarted, table, "late", gametest.Plain(protocol.Join))
}

func TestASealedRecordStaysSealedWhileAnotherPersonSits(t *testing.T) {
	table := lobby(t, 2, 1, protocol.Settings{Record: protocol.RecordSealed})
	configure := func(record string) protocol.Order {
		return order(protocol.Command{Type: protocol.Configure, Settings: &protocol.Settings{Preset: protocol.PresetLong, Record: record}})
	}
	refused(t, protocol.Conflict, table, "p0", configure(protocol.RecordOpen))
	refused(t, protocol.Conflict, table, "p0", configure(""))
	table.Must("p0", configure(protocol.RecordSealed))
	table.Send("p1", protocol.Leave)
	table.Must("p0", configure(protocol.RecordOpen))
	assert.False(t, table.Sealed())
}

func TestJoinReliesOnTheGatewaysComparisonOfNames(t *testing.T) {
	table := lobby(t, 2, 1, protocol.Settings{})
	join := protocol.Command{Type: protocol.Join}
	refused(t, protocol.Recheck, table, "new", protocol.Order{Command: join, Distinct: []string{"p0"}})
	refused(t, protocol.NameTaken, table, "new", protocol.Order{Command: join, Namesakes: []string{"p1"}})
	table.Must("new", protocol.Order{Command: join, Distinct: []string{"p0", "p1"}, Namesakes: []string{"gone"}})
	assert.Empty(t, table.Send("new", protocol.Join))
	assert.Len(t, table.Seats, 4)
}

func TestEntropyChangesTheDeal(t *testing.T) {
	plain, salted := lobby(t, 5, 0, protocol.Settings{}), lobby(t, 5, 0, protocol.Settings{})
	refused(t, protocol.Malformed, salted, "p0", salted.JoinOrder(strings.Repeat("آ", 65)))
	salted.Must("p0", salted.JoinOrder(strings.Repeat("آ", 64)))
	plain.Send("p0", protocol.Start)
	salted.Send("p0", protocol.Start)
	assert.Equal(t, plain.Seed, salted.Seed)
	assert.NotEqual(t, plain.Deck, salted.Deck)
}

func TestARemovedPersonStaysOut(t *testing.T) {
	table := lobby(t, 2, 2, protocol.Settings{})
	remove := func(player string) protocol.Order {
		return order(protocol.Command{Type: protocol.Remove, Player: player})
	}
	refused(t, protocol.IllegalMove, table, "p0", remove("p0"))
	refused(t, protocol.IllegalMove, table, "p0", remove("stranger"))
	table.Must("p0", remove("p1"))
	refused(t, protocol.Forbidden, table, "p1", table.JoinOrder(""))
	table.Must("p0", remove("bot-1"))
	table.Send("p0", protocol.AddBot)
	assert.Equal(t, "bot-1", table.Seats[2].Player)
}

func TestTheEarliestPersonBecomesHostAndTheLastEndsTheLobby(t *testing.T) {
	table := lobby(t, 1, 1, protocol.Settings{})
	for _, player := range []string{"p1", "p2"} {
		table.Must(player, table.JoinOrder(""))
	}
	table.Send("p0", protocol.Leave)
	table.Must("p0", table.JoinOrder(""))
	table.Send("p2", protocol.Leave)
	assert.Equal(t, "p1", table.Host())
	table.Send("p1", protocol.Leave)
	assert.Equal(t, "p0", table.Host())
	assert.Nil(t, table.Result())
	table.Send("p0", protocol.Leave)
	assert.JSONEq(t, `{"game":"g1","ending":"abandoned","rounds":0,"ended_at":"2026-01-01T12:00:00Z",
		"seats":[{"player":"bot-1","bot":true,"status":"left","built":0,"rounds":0,"moves":0}]}`, string(table.Result()))
}

func TestALobbyIdleForADayIsAbandoned(t *testing.T) {
	table := lobby(t, 1, 0, protocol.Settings{})
	early := table.TimeOut()
	table.Now = table.Now.Add(time.Hour)
	table.Send("p0", protocol.AddBot)
	refused(t, protocol.StaleStep, table, "", early)
	assert.Equal(t, table.Now.Add(24*time.Hour), table.Alarm())
	table.Ring()
	assert.Equal(t, protocol.Abandoned, table.Ending)
}
