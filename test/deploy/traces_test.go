//go:build system

package deploy_test

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/otlptest"
)

// connect opens a player's socket, and reads its first view.
func connect(t *testing.T, p *player, g *table) *websocket.Conn {
	socket, _, err := websocket.Dial(t.Context(), "ws://"+p.gateway()+g.path("/socket"), //nolint:bodyclose // Dial closes it
		&websocket.DialOptions{Subprotocols: []string{"hellapagos.v1", "bearer." + p.Token}})
	require.NoError(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	_, _, err = socket.Read(t.Context())
	require.NoError(t, err)
	return socket
}

// traced is the chart's three roles on a NATS of the operator's own, and a collector.
type traced struct {
	*installation
	receiver *otlptest.Receiver
	nats     bus.Options
}

func installTraced(t *testing.T) traced {
	host, receiver := newHost(), otlptest.Start(t)
	nats := bus.Options{URLs: "nats://" + host + ":4222", User: "mine", Password: rand.Text()}
	start(t, "nats", exec.Command(program("nats-server"), "--addr", host, "--http_port", "8222", "--jetstream",
		"--store_dir", t.TempDir(), "--user", nats.User, "--pass", nats.Password))
	waitForOK(t, "http://"+host+":8222/healthz")
	flags := []string{"--set", "logLevel=debug,tracing.endpoint=" + receiver.URL, "--set",
		"nats.enabled=false,nats.external.replicas=1,nats.external.coreSecret=mine,nats.external.gatewaySecret=mine,nats.external.urls={" + nats.URLs + "}"}
	for _, role := range roles {
		flags = append(flags, "--set", role+".replicas=1", "--set-json", role+`.extraEnv=[{"name": "OTEL_BSP_SCHEDULE_DELAY", "value": "100"}]`)
	}
	return traced{install(t, map[string]map[string]string{"mine": {"user": nats.User, "password": nats.Password}}, flags...), receiver, nats}
}

// tree names each span of a trace by its path from the root, and fails for one whose parent is missing.
func tree(spans []otlptest.Span) (map[string]otlptest.Span, error) {
	byID, byPath := map[string]otlptest.Span{}, map[string]otlptest.Span{}
	for _, span := range spans {
		byID[span.ID] = span
	}
	for _, span := range spans {
		path := span.Service + ":" + span.Name
		for above := span; above.Parent != ""; path = above.Name + " > " + path {
			above = byID[above.Parent]
			if above.ID == "" {
				return nil, fmt.Errorf("the trace lacks a span above %s", path)
			}
		}
		if _, again := byPath[path]; again {
			return nil, fmt.Errorf("%s came twice", path)
		}
		byPath[path] = span
	}
	return byPath, nil
}

// expectCommandTrace waits for a trace that has exactly this command's span, what is above it, and five stages.
func (in traced) expectCommandTrace(t *testing.T, command string, above ...string) (id string) {
	eventually(t, func() error {
		var seen []string
		for _, span := range in.receiver.Spans() {
			if span.Name != command {
				continue
			}
			paths, _ := tree(in.receiver.Trace(span.Trace))
			want := []string{strings.Join(append(above, "gateway:"+command), " > ")}
			for _, name := range above {
				want = append(want, "gateway:"+name)
			}
			for _, stage := range []string{"coordinator:bus", "coordinator:decide", "coordinator:append", "projector:project", "gateway:deliver"} {
				want = append(want, strings.Join(append(above, command, stage), " > "))
			}
			seen, id = slices.Sorted(maps.Keys(paths)), span.Trace
			if slices.Equal(seen, slices.Sorted(slices.Values(want))) {
				return nil
			}
		}
		return fmt.Errorf("no whole trace of %s; the last has %q", command, seen)
	})
	return id
}

func TestTracesFollowCommandsAndGames(t *testing.T) {
	t.Parallel()
	in := installTraced(t)
	players := threePlayers(t, in.service)
	g, err := openTable(protocol.Settings{Preset: protocol.PresetLong}, players...)
	require.NoError(t, err)
	socket := connect(t, players[0], g)

	require.NoError(t, wsjson.Write(t.Context(), socket, protocol.Command{ID: "whisper", Type: protocol.Pause}))
	overSocket := in.expectCommandTrace(t, "command pause")
	require.NoError(t, g.send(players[0], protocol.Command{Type: protocol.Resume}))
	overHTTP := in.expectCommandTrace(t, "command resume", "POST /v1/games/{id}/commands")
	require.NoError(t, g.send(players[1], protocol.Command{Type: protocol.Say, Text: "I have a plan"}))
	var transfer struct{ Code string }
	require.NoError(t, players[1].call(http.MethodPost, "/v1/me/transfers", nil, &transfer))

	// The first round is opened by one coordinator, and closed by another.
	pods, firstOwner := slices.Concat(in.pods["gateway"], in.pods["projector"], in.pods["coordinator"]), in.pods["coordinator"][0]
	var metrics string
	last, err := g.play(func() {
		if g.moves == 4 {
			metrics = in.scrapeOnce(t, firstOwner, `_count{closed_by="move",phase="choose"} 1`)
			in.replace("coordinator", 0)
		}
	})
	require.NoError(t, err)
	metrics += in.scrapeOnce(t, in.pods["coordinator"][0], fmt.Sprintf(`ending=%q} 1`, *last.Ending))
	gameTrace := in.checkGameTrace(t, g.id, metrics)

	told := in.receiver.Wire() + metrics + in.pods["coordinator"][0].log()
	for _, pod := range pods {
		told += pod.log()
	}
	for _, trace := range []string{overSocket, overHTTP, gameTrace} {
		assert.True(t, strings.Contains(told, `"trace_id":"`+trace), "no log line names the trace %s", trace)
	}
	secrets := []string{last.Seed, in.nats.Password, in.files["Secret/"+release]["token-key"], transfer.Code, "whisper", "I have a plan",
		"water", "food", "sabotage", "expel", string(last.Seats[0].Character)}
	for _, p := range players {
		secrets = append(secrets, p.Token, p.Name, p.ID)
	}
	for _, secret := range secrets {
		assert.False(t, strings.Contains(told, secret), "spans, metrics or logs hold %q", secret)
	}
}

// scrapeOnce gives a pod's metrics as soon as they hold some text.
func (traced) scrapeOnce(t *testing.T, p *pod, holds string) (metrics string) {
	eventually(t, func() (err error) {
		if metrics, err = get("http://" + p.address("ops") + "/metrics"); err == nil && !strings.Contains(metrics, holds) {
			err = fmt.Errorf("the metrics lack %s", holds)
		}
		return err
	})
	return metrics
}
