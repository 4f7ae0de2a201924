package broadcast_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/view"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/gametest"
)

// Twins are two servers with a table of the same ID and players, which differ only in secrets.
// The test can't send both their commands at the same instant, so deadlines are left out.
var deadlines = regexp.MustCompile(`"deadline":"[^"]*"`)

func twinTable(seed int) protocol.NewTable {
	return protocol.NewTable{
		Seed: fmt.Sprintf("%064x", seed), Seated: []protocol.Sitter{{Player: "a"}, {Player: "b"}, {Player: "c"}},
		Settings: protocol.Settings{Preset: "rulebook", Record: "sealed"},
	}
}

// twin is one of those servers, with a spectator on an event stream and one on a socket.
type twin struct {
	*apptest.Server
	stream *screen
	socket *apptest.Socket
	bytes  []string
}

func newTwin(t *testing.T, seed int) *twin {
	t.Helper()
	w := &twin{Server: apptest.Start(t)}
	version, err := w.Bus.Send(t.Context(), bus.GameCommand(gametest.ID, "", protocol.Order{
		Command: protocol.Command{Type: protocol.Create}, Table: new(twinTable(seed)),
	}))
	require.NoError(t, err)
	w.stream = &screen{t: t, events: w.Spectator().Stream("/v1/games/" + gametest.ID + "/stream")}
	w.socket = w.Spectator().Socket(gametest.ID)
	w.hear(version)
	return w
}

func (w *twin) hear(version int) {
	w.stream.until(func() bool { return w.stream.view.Version == version })
	for heard := ""; !strings.Contains(heard, fmt.Sprintf(`"version":%d,`, version)); {
		_, data, err := w.socket.Conn.Read(w.T.Context())
		require.NoError(w.T, err)
		heard = string(data)
		w.bytes = append(w.bytes, heard)
	}
}

func (w *twin) move(seat int, command protocol.Command) {
	now := w.stream.view
	command.Type, command.Step = protocol.CommandType(now.Phase), &now.Step
	version, err := w.Bus.Send(w.T.Context(), bus.GameCommand(gametest.ID, now.Seats[seat].Player, protocol.Order{Command: command}))
	require.NoError(w.T, err)
	w.hear(version)
}

// transcript leaves out pings, and a view that came twice.
func (w *twin) transcript() (lines []string) {
	for _, event := range w.stream.heard {
		lines = append(lines, fmt.Sprint(event))
	}
	lines = slices.DeleteFunc(append(lines, w.bytes...), func(line string) bool { return line == `{"type":"ping"}` })
	for i, line := range lines {
		lines[i] = deadlines.ReplaceAllString(line, "")
	}
	return slices.Compact(lines)
}

func choose(action protocol.Action) protocol.Command {
	return protocol.Command{Actions: []protocol.Action{action}}
}

// lookAlikeSeeds deal the same seats, characters and first island, but another deck and face-down character.
func lookAlikeSeeds(t *testing.T) (first, second int) {
	t.Helper()
	seeds := map[string]int{}
	for seed := 1; ; seed++ {
		require.Less(t, seed, 10_000, "no two deals look alike: does a spectator's view show a secret?")
		table := gametest.New(t, 0).Create("", twinTable(seed))
		seen, err := json.Marshal(view.Public(table.State, 1, nil))
		require.NoError(t, err)
		if earlier, found := seeds[string(seen)]; found {
			other := gametest.New(t, 0).Create("", twinTable(earlier))
			if other.Hidden != table.Hidden && !slices.Equal(other.NextIsland(), table.NextIsland()) {
				return earlier, seed
			}
		}
		seeds[string(seen)] = seed
	}
}

func TestNoPublicByteDependsOnTheDeal(t *testing.T) {
	t.Parallel()
	first, second := lookAlikeSeeds(t)
	twins := []*twin{newTwin(t, first), newTwin(t, second)}
	for _, w := range twins {
		for seat := range 3 {
			w.move(seat, choose(protocol.ActionWater))
		}
		// The last ballot would turn the next island up.
		w.move(0, protocol.Command{})
		w.move(1, protocol.Command{})
	}
	assert.Len(t, twins[0].transcript(), 2*6)
	assert.Equal(t, twins[0].transcript(), twins[1].transcript())
}

func TestNoPublicByteDependsOnAChoiceOrABallot(t *testing.T) {
	t.Parallel()
	var transcripts [2][]string
	for world, feint := range []protocol.Action{protocol.ActionSabotage, protocol.ActionBuild} {
		w := newTwin(t, 2)
		// Only an elder's ballot differs from another's in the totals.
		require.False(t, slices.ContainsFunc(w.stream.view.Seats[:2], func(seat protocol.Seat) bool { return seat.Character == protocol.Elder }))
		for w.stream.view.Phase != protocol.PhaseOver {
			now := w.stream.view
			living := slices.Sorted(slices.Values(now.Standing))
			for _, seat := range living {
				switch {
				case now.Phase == protocol.PhaseChoose && seat != living[len(living)-1]:
					w.move(seat, choose(feint))
					fallthrough
				case now.Phase == protocol.PhaseChoose:
					w.move(seat, choose(protocol.ActionWater))
				case len(living) == 3 && seat == world:
					w.move(seat, protocol.Command{Expel: new(2)})
				default:
					w.move(seat, protocol.Command{})
				}
			}
		}
		transcripts[world] = w.transcript()
	}
	assert.Contains(t, strings.Join(transcripts[0], ""), `"yes":1`)
	assert.Equal(t, transcripts[0], transcripts[1])
}

func TestATournamentsPublicStreamAddsNothingToTheTables(t *testing.T) {
	t.Parallel()
	s := newStage(t, 3, apptest.Swiss(1, 3))
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	// Neither a player's token nor a caster's link changes it.
	channel := &screen{t: t, events: s.players[0].Stream(s.path("/stream"), "Caster-Link", s.link.Secret)}
	from := len(channel.untilShows(game).heard)
	var want []apptest.Event
	for _, player := range append(s.players, s.players[0]) {
		version := player.Move(game).Version + 1
		spectators := s.Spectator().Get(fmt.Sprint("/v1/games/", game, "?min_version=", version)).OK()
		want = append(want, apptest.Event{Name: "view", Data: strings.TrimSpace(string(spectators.Body))})
		channel.until(func() bool { return channel.view.Version == version })
	}
	assert.Equal(t, want, channel.heard[from:])
}

func TestSpectatorsCanNeitherActNorTalk(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	game, _ := s.Game(3, apptest.Object{"public": true})
	watcher := s.SignUp("Watcher")
	for _, command := range []apptest.Object{{"type": "say", "text": "Sara sabotages"}, {"type": "choose", "step": 1, "actions": []string{"build"}}} {
		s.Spectator().Send(game, command).Refused(http.StatusUnauthorized, protocol.Unauthenticated)
		watcher.Send(game, command).Refused(http.StatusForbidden, protocol.NotSeated)
		socket := s.Spectator().Socket(game)
		socket.Send(command)
		assert.Equal(t, protocol.Unauthenticated, socket.Next("ack", "error").Code)
	}
}
