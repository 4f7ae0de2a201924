//go:build system

package deploy_test

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/protocol"
)

const (
	rollingTables = 4
	// With their breaks, these rounds last into the restart of NATS.
	tournamentRounds = 12
)

// audience plays game after game at several tables, each with a spectator on a socket.
type audience struct {
	moves    [rollingTables]atomic.Int64
	finished [rollingTables][]*table
	leaving  atomic.Bool
	failed   context.Context
	group    *errgroup.Group
}

func gather(t *testing.T, gateway func() string) *audience {
	a := &audience{}
	a.group, a.failed = errgroup.WithContext(t.Context())
	players := threePlayers(t, gateway)
	for i := range rollingTables {
		a.group.Go(func() error {
			for !a.leaving.Load() && a.failed.Err() == nil {
				g, err := openTable(protocol.Settings{Preset: protocol.PresetLong}, players...)
				if err != nil {
					return err
				}
				a.group.Go(func() error { return a.watch(gateway, g) })
				if _, err := g.play(func() { a.moved(i) }); err != nil {
					return err
				}
				a.finished[i] = append(a.finished[i], g)
			}
			return nil
		})
	}
	return a
}

func (a *audience) moved(table int) {
	a.moves[table].Add(1)
	if !a.leaving.Load() {
		time.Sleep(4 * poll)
	}
}

// watch follows a game to its end, through any number of gateways.
func (a *audience) watch(gateway func() string, g *table) error {
	ctx, cancel := context.WithTimeout(a.failed, 3*patience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(poll) {
		socket, _, err := websocket.Dial(ctx, "ws://"+gateway()+g.path("/socket"), nil) //nolint:bodyclose // Dial closes it
		if err != nil {
			continue
		}
		for newest := 0; err == nil; {
			var frame struct{ View *protocol.View }
			if err = wsjson.Read(ctx, socket, &frame); err != nil || frame.View == nil {
				continue
			}
			if frame.View.Version < newest {
				return fmt.Errorf("game %s went back from version %d to %d", g.id, newest, frame.View.Version)
			}
			newest = frame.View.Version
			if frame.View.Phase == protocol.PhaseOver {
				_ = socket.CloseNow()
				return nil
			}
		}
		_ = socket.CloseNow()
	}
	return fmt.Errorf("the spectator of game %s never saw it end", g.id)
}

// waitForPlay waits until every table has made a new move.
func (a *audience) waitForPlay(t *testing.T) {
	for i := range a.moves {
		before := a.moves[i].Load()
		require.Eventually(t, func() bool { return a.moves[i].Load() > before+1 || a.failed.Err() != nil }, patience, poll)
	}
	require.NoError(t, context.Cause(a.failed))
}

func TestRollingRestartLosesNothing(t *testing.T) {
	t.Parallel()
	ca := newAuthority(t)
	in := install(t, map[string]map[string]string{"nats-tls": ca.issue(1)},
		"--set", "nats.tls.secretName=nats-tls,nats.tls.checkSeconds=1,gateway.extraArgs={--rate-limit=false}")
	checkGatewayAccount(t, in)

	people := gather(t, in.service)
	checkTournament := startTournament(t, in.service, tournamentRounds)
	renewNATSCertificate(t, in, ca)
	for _, component := range components {
		for index, old := range in.pods[component] {
			people.waitForPlay(t)
			if component == "gateway" {
				defer expectReconnect(t, old)()
			}
			in.replace(component, index)
		}
	}
	people.waitForPlay(t)
	people.leaving.Store(true)
	require.NoError(t, people.group.Wait())

	games, moves := slices.Concat(people.finished[:]...), 0
	for _, g := range games {
		checkNothingLost(t, g)
		moves += g.moves
	}
	checkTournament()
	checkBackup(t, in)
	t.Logf("%d games and %d moves through 9 restarts", len(games), moves)
}

// renewNATSCertificate changes the Secret under the running nodes.
func renewNATSCertificate(t *testing.T, in *installation, ca authority) {
	in.files["Secret/nats-tls"] = ca.issue(2)
	for _, node := range in.pods["nats"] {
		require.NoError(t, ca.checkNATSServes(node.address("client"), 1))
		in.mount(node)
		eventually(t, func() error { return ca.checkNATSServes(node.address("client"), 2) })
	}
}

// expectReconnect holds a socket open on a gateway, and checks later that it was told to go to another.
func expectReconnect(t *testing.T, gateway *pod) (check func()) {
	host := threePlayers(t, at(gateway.address("http")))[0]
	var lobby struct{ ID string }
	require.NoError(t, host.call(http.MethodPost, "/v1/games", protocol.Settings{}, &lobby))
	socket, closed := connect(t, host, &table{id: lobby.ID}), make(chan error, 1)
	go func() {
		var err error
		for err == nil {
			_, _, err = socket.Read(t.Context())
		}
		closed <- err
	}()
	return func() {
		if !t.Failed() {
			assert.Equal(t, websocket.StatusServiceRestart, websocket.CloseStatus(<-closed))
		}
	}
}

// checkNothingLost compares what the players were told with the stored game.
func checkNothingLost(t *testing.T, g *table) {
	assert.IsIncreasing(t, g.versions, g.id)

	var history struct{ Rounds []protocol.Round }
	require.NoError(t, g.players[0].call(http.MethodGet, g.path("/history?limit=100"), nil, &history))
	stored := 0
	for _, round := range history.Rounds {
		stored += len(round.Moves)
		for _, happening := range round.Happenings {
			assert.False(t, happening.Missed, "a move was missed in round %d of game %s", round.Round, g.id)
		}
	}
	assert.Equal(t, g.moves, stored, "moves stored in game %s", g.id)

	var record []byte
	require.NoError(t, g.players[0].call(http.MethodGet, g.path("/record"), nil, &record))
	run(t, program(hellapagos), "verify", write(t, filepath.Join(t.TempDir(), "record"), string(record)))
}

// checkGatewayAccount shows that the gateways' password does not open the log, where the other roles' does.
func checkGatewayAccount(t *testing.T, in *installation) {
	server := in.pods["nats"][0]
	lookUpLog := func(user string) error {
		conn, err := nats.Connect("nats://"+server.address("client"),
			nats.UserInfo(user, in.files["Secret/"+release][user+"-password"]), nats.RootCAs(server.local.Replace("/etc/nats-tls/ca.crt")))
		require.NoError(t, err)
		defer conn.Close()
		streams, err := conn.JetStream()
		require.NoError(t, err)
		_, err = streams.StreamInfo("EVT_00")
		return err
	}
	eventually(t, func() error { return lookUpLog("core") })
	assert.ErrorIs(t, lookUpLog("gateway"), nats.ErrJetStreamNotEnabledForAccount)
}

// checkBackup does as the manual says, through one node.
func checkBackup(t *testing.T, in *installation) {
	server, file := in.pods["nats"][0], filepath.Join(t.TempDir(), "friday.zip")
	run(t, program(hellapagos), "backup", file, "--nats", "nats://"+server.address("client"), "--nats-user", "core",
		"--nats-password", in.files["Secret/"+release]["core-password"], "--nats-ca", server.local.Replace("/etc/nats-tls/ca.crt"))
	assert.Contains(t, read(t, file), "EVT_00")
}
