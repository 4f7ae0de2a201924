package presence

import (
	"context"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
)

const (
	// Nobody knows how many gateways there are, so their answers are awaited for a set time.
	rollCallTime  = 300 * time.Millisecond
	playersAtOnce = 5000
)

// rollCall asks every gateway which of some players are connected to it. An answer has the same shape.
type rollCall struct {
	ID      string   `json:"id"`
	Players []string `json:"players"`
}

// A gateway cannot publish, so any projector passes its answer on to the one that asked.
var (
	rollCalls       = bus.Topic[rollCall]{Name: "roll-call"}
	rollCallAnswers = bus.Topic[rollCall]{Name: "roll-call-answer"}
	answerQuery     = rpc.Write[rollCall, struct{}]{Name: "roll-call-answer"}
)

// Connected finds those of some players who have a page open. The players of a gateway that answers late count as away.
func Connected(ctx context.Context, conn *bus.Conn, players []string) (map[string]bool, error) {
	var mu sync.Mutex
	var answered []string
	id := ids.New()
	stop, err := rollCallAnswers.Subscribe(conn, id, func(answer rollCall) {
		mu.Lock()
		defer mu.Unlock()
		answered = append(answered, answer.Players...)
	})
	if err != nil {
		return nil, err
	}
	defer stop()
	for some := range slices.Chunk(players, playersAtOnce) {
		if err := rollCalls.Publish(conn, id, rollCall{id, some}); err != nil {
			return nil, err
		}
	}
	bus.Pause(ctx, rollCallTime)
	mu.Lock()
	defer mu.Unlock()
	connected := make(map[string]bool, len(answered))
	for _, player := range answered {
		connected[player] = true
	}
	return connected, ctx.Err()
}

// AnswerRollCalls is a gateway's side of Connected, until ctx ends.
func AnswerRollCalls(ctx context.Context, conn *bus.Conn, isConnected func(player string) bool) error {
	stop, err := rollCalls.Subscribe(conn, bus.EveryKey, func(call rollCall) {
		call.Players = slices.DeleteFunc(call.Players, func(player string) bool { return !isConnected(player) })
		if len(call.Players) > 0 {
			go func() { _, _ = answerQuery.Ask(ctx, conn, call) }()
		}
	})
	if err == nil {
		<-ctx.Done()
		stop()
	}
	return err
}

// RollCallEndpoints pass the gateways' answers on.
func RollCallEndpoints(conn *bus.Conn) rpc.Service {
	return rpc.Service{answerQuery.By(func(_ context.Context, answer rollCall) (struct{}, error) {
		return struct{}{}, rollCallAnswers.Publish(conn, answer.ID, answer)
	})}
}
