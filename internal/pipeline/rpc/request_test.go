package rpc_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/testkit/bustest"
)

func TestAClosingConnectionAnswersTheRequestsInHand(t *testing.T) {
	t.Parallel()
	server := bustest.Server(t)
	asker, answerer := bustest.Connect(t, server), bustest.Connect(t, server)
	echo := rpc.Read[int, int]{Name: "echo"}
	_, err := rpc.Service{echo.By(func(_ context.Context, number int) (int, error) {
		go answerer.Close()
		time.Sleep(50 * time.Millisecond)
		return number, nil
	})}.Start(answerer)
	require.NoError(t, err)
	answer, err := echo.Ask(t.Context(), asker, 7)
	require.NoError(t, err)
	assert.Equal(t, 7, answer)
}

// overhear gives every copy of the requests of one name, and answers none.
func overhear(t *testing.T, server nats.InProcessConnProvider, name string) (*nats.Conn, chan *nats.Msg) {
	t.Helper()
	nc, err := nats.Connect("", nats.InProcessServer(server))
	require.NoError(t, err)
	t.Cleanup(nc.Close)
	copies := make(chan *nats.Msg, 16)
	_, err = nc.ChanSubscribe("query.any."+name, copies)
	require.NoError(t, err)
	require.NoError(t, nc.Flush())
	return nc, copies
}

func TestAWriteThatAHandoverSwallowsIsAnsweredAndDoneOnce(t *testing.T) {
	t.Parallel()
	server := bustest.Server(t)
	conn := bustest.Connect(t, server)
	nc, copies := overhear(t, server, "count.*")
	count := rpc.Write[struct{}, int32]{Name: "count"}
	var effects atomic.Int32
	swallowed := make(chan *nats.Msg, 1)
	go func() {
		swallowed <- <-copies
		_, err := rpc.Service{count.By(func(context.Context, struct{}) (int32, error) { return effects.Add(1), nil })}.Start(conn)
		assert.NoError(t, err)
	}()
	answer, err := count.Ask(t.Context(), conn, struct{}{})
	require.NoError(t, err)
	assert.EqualValues(t, 1, answer)

	// The first copy turns up after all.
	late := <-swallowed
	replies, err := nc.SubscribeSync(late.Reply)
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		assert.NoError(t, nc.PublishRequest(late.Subject, late.Reply, late.Data))
		reply, err := replies.NextMsg(100 * time.Millisecond)
		return err == nil && assert.JSONEq(t, `{"answer": 1}`, string(reply.Data))
	}, time.Minute, time.Millisecond)
	assert.EqualValues(t, 1, effects.Load())
}

func TestASlowReadIsWorkedOnOnce(t *testing.T) {
	t.Parallel()
	server := bustest.Server(t)
	conn := bustest.Connect(t, server)
	_, copies := overhear(t, server, "slow")
	slow := rpc.Read[struct{}, int32]{Name: "slow"}
	var begun atomic.Int32
	_, err := rpc.Service{slow.By(func(context.Context, struct{}) (int32, error) {
		if begun.Add(1) == 1 {
			for range 3 {
				<-copies
			}
		}
		return begun.Load(), nil
	})}.Start(conn)
	require.NoError(t, err)
	answer, err := slow.Ask(t.Context(), bustest.Connect(t, server), struct{}{})
	require.NoError(t, err)
	assert.EqualValues(t, 1, answer)
}

func TestAProcessAnswersItsOwnReadsUntilItStops(t *testing.T) {
	t.Parallel()
	server := bustest.Server(t)
	asker, other := bustest.Connect(t, server), bustest.Connect(t, server)
	who := rpc.Read[struct{}, string]{Name: "who"}
	answerAs := func(conn rpc.Conn, name string) (stop func()) {
		stop, err := rpc.Service{who.By(func(context.Context, struct{}) (string, error) { return name, nil })}.Start(conn)
		require.NoError(t, err)
		return stop
	}
	answerAs(other, "other")
	stop := answerAs(asker, "asker")
	for _, want := range []string{"asker", "other"} {
		for range 20 {
			answer, err := who.Ask(t.Context(), asker, struct{}{})
			require.NoError(t, err)
			require.Equal(t, want, answer)
		}
		stop()
	}
}
