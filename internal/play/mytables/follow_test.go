package mytables

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/testkit/bustest"
)

func TestAGatewayAsksOnlyWhenItHasMissedAnAssignment(t *testing.T) {
	t.Parallel()
	conn := bustest.New(t)
	var asked atomic.Int32
	stop, err := rpc.Service{assignmentsQuery.By(func(context.Context, []string) ([]*assignment, error) {
		asked.Add(1)
		return []*assignment{{Players: []string{"ada"}, Table: table{Game: "lost"}}}, nil
	})}.StartOwner(conn, 3)
	require.NoError(t, err)
	defer stop()

	told := make(chan struct{}, 1)
	r := &Routes{gw: &gateway.Gateway{Bus: conn}, following: following{heard: map[int]position{3: {"run", 0}}}}
	ada := &listener{all: &r.listeners, player: "ada", notify: func() { told <- struct{}{} }}
	r.listeners.byPlayer = map[string][]*listener{"ada": {ada}}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() { assert.NoError(t, r.Run(t.Context())) })

	require.False(t, r.following.missedSome(assigned{3, position{"run", 1}, &assignment{}}))
	require.False(t, r.following.missedSome(assigned{3, position{"run", 1}, nil}))
	require.Eventually(t, func() bool {
		assert.NoError(t, assignedTopic.Publish(conn, "3", assigned{3, position{"run", 2}, nil}))
		return len(told) > 0
	}, time.Minute, time.Millisecond)
	<-told
	assert.Equal(t, []string{"lost"}, ada.told)
	assert.EqualValues(t, 1, asked.Load())
}
