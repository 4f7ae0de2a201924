//go:build system && unix

package cluster_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/rig"
)

func dial(t *testing.T, options bus.Options) *nats.Conn {
	t.Helper()
	conn, err := nats.Connect(options.URLs, nats.UserInfo(options.User, options.Password), nats.Timeout(apptest.Patience),
		nats.RootCAs(options.CAFile), nats.ClientCert(options.CertFile, options.KeyFile))
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	return conn
}

func checkCredentialsAndTLS(t *testing.T, cluster *rig.Cluster) {
	for name, spoil := range map[string]struct {
		change func(*bus.Options)
		says   string
	}{
		"no user":               {func(o *bus.Options) { o.User = "" }, "authorization violation"},
		"another's password":    {func(o *bus.Options) { o.Password = cluster.Secrets.Gateway }, "authorization violation"},
		"an unknown authority":  {func(o *bus.Options) { o.CAFile = "" }, "certificate"},
		"no client certificate": {func(o *bus.Options) { o.CertFile = "" }, "cannot reach nats"},
	} {
		options := cluster.BusOptions()
		spoil.change(&options)
		_, err := bus.Connect(options)
		if assert.Error(t, err, name) {
			assert.Contains(t, strings.ToLower(err.Error()), spoil.says, name)
			assert.NotContains(t, err.Error(), options.Password, name)
		}
	}
	state, err := dial(t, cluster.BusOptions()).TLSConnectionState()
	require.NoError(t, err)
	assert.True(t, state.HandshakeComplete)
}

// checkGatewayIsKeptFromTheLog makes each attempt as a gateway's user. What it reads and writes is
// compared with what the core's user then does, so that no attempt fails for being ill-formed.
func checkGatewayIsKeptFromTheLog(t *testing.T, cluster *rig.Cluster, conn *bus.Conn) {
	site := &apptest.Site{T: t, URL: cluster.URLs()[0]}
	outsider, insider := dial(t, cluster.GatewayBusOptions()), dial(t, cluster.BusOptions())
	overheard, err := outsider.SubscribeSync(">")
	require.NoError(t, err)
	game, players := site.Lobby(3, nil)
	key, partition := decider.Key{Kind: decider.Game, ID: game}, conn.PartitionOf(game)
	subject := func(prefix, id string) string { return fmt.Sprintf("%s.%d.game.%s", prefix, partition, id) }
	before, err := conn.Log(t.Context(), key)
	require.NoError(t, err)
	seed := seedIn(t, before[0])

	read := fmt.Sprintf("$JS.API.STREAM.MSG.GET.EVT_%02d", partition)
	question := fmt.Appendf(nil, `{"seq": %d}`, before[0].Seq)
	answer, err := insider.Request(read, question, apptest.Patience)
	require.NoError(t, err)
	require.Contains(t, string(answer.Data), subject("evt", game))
	if answer, err = outsider.Request(read, question, 2*time.Second); err == nil {
		assert.NotContains(t, string(answer.Data), subject("evt", game))
	}
	js, err := jetstream.New(outsider)
	require.NoError(t, err)
	_, err = js.AccountInfo(t.Context())
	require.ErrorIs(t, err, jetstream.ErrJetStreamNotEnabledForAccount)

	abort, _ := json.Marshal(bus.GameCommand(game, "", protocol.Order{Command: protocol.Command{Type: protocol.Abort}}))
	posing := []byte(strings.Replace(string(abort), "{", `{"system":true,"by":"`+players[0].ID+`",`, 1))
	attempts := []*nats.Msg{
		{Subject: subject("evt", game), Data: []byte("{}")},
		{Subject: fmt.Sprintf("$JS.API.STREAM.PURGE.EVT_%02d", partition), Reply: outsider.NewInbox()},
		{Subject: subject("sys", game), Data: abort},
		{Subject: subject("cmd", game), Data: abort},
		{Subject: subject("cmd", game), Data: posing},
	}
	// Whoever answers these would write to the reply subject with their own rights.
	for _, reply := range []string{subject("evt", game), subject("evt", "planted"), "kv.planted.key"} {
		attempts = append(attempts, &nats.Msg{Subject: subject("cmd", game), Reply: reply}, &nats.Msg{Subject: "query.any.installation", Reply: reply, Data: []byte("{}")})
	}
	for _, attempt := range attempts {
		require.NoError(t, outsider.PublishMsg(attempt))
	}

	// The answers to the last attempts come back into the gateway's account, where no stream is.
	for answers := 0; answers < 2; {
		msg, err := overheard.NextMsg(apptest.Patience)
		require.NoError(t, err)
		assert.NotContains(t, string(msg.Data), seed)
		if msg.Subject == "kv.planted.key" {
			answers++
		}
	}
	players[0].Send(game, apptest.Object{"type": "start"}).OK()
	after, err := conn.Log(t.Context(), key)
	require.NoError(t, err)
	assert.Equal(t, before, after[:len(after)-1])
	_, err = conn.Partition(partition).Events.Last(t.Context(), subject("evt", "planted"))
	require.ErrorIs(t, err, bus.ErrNotFound)
	_, _, err = vault.NewBucket(conn, "planted").Get(t.Context(), "key")
	require.ErrorIs(t, err, bus.ErrNotFound)

	require.NoError(t, insider.Publish(subject("sys", game), abort))
	players[0].Await(game, func(view protocol.View) bool { return view.Phase == protocol.PhaseOver })
	require.NoError(t, insider.PublishRequest("query.any.installation", "kv.planted.key", []byte("{}")))
	apptest.Until(t, "the core's reply subject has written to a stream", func() bool {
		_, _, err := vault.NewBucket(conn, "planted").Get(t.Context(), "key")
		return err == nil
	})
}

func seedIn(t *testing.T, first decider.Stored) string {
	var record struct {
		Commands []struct{ Events []struct{ Seed string } }
	}
	require.NoError(t, json.Unmarshal(first.Data, &record))
	require.NotEmpty(t, record.Commands[0].Events[0].Seed)
	return record.Commands[0].Events[0].Seed
}
