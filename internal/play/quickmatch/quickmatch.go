// Package quickmatch seats strangers together. The queue lives in one process's memory: players
// ask again every few seconds, so a new owner soon has it back.
package quickmatch

import (
	"context"
	"encoding/hex"
	"log/slog"
	"sync"
	"time"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const (
	matchInterval = 250 * time.Millisecond
	// createTimeout is how long a table is tried for, before its players go back to the queue.
	createTimeout = time.Minute
)

type request struct {
	Player string `json:"player"`
	Contribution
	Leave bool `json:"leave,omitempty"`
}

var query = rpc.Write[request, Status]{Name: "quick-match"}

type matcher struct {
	conn *bus.Conn
	log  *slog.Logger

	mu    sync.Mutex
	queue *queue
}

// Run keeps the queue until ctx ends. It is a lease.Singleton.
func Run(ctx context.Context, conn *bus.Conn, log *slog.Logger) error {
	m := &matcher{conn: conn, log: log, queue: newQueue()}
	stop, err := rpc.Service{query.By(m.answer)}.StartOwner(conn, lease.SingletonPartition)
	if err != nil {
		return err
	}
	var creating sync.WaitGroup
	defer creating.Wait()
	defer stop()
	for bus.Tick(ctx, matchInterval) {
		m.mu.Lock()
		due := m.queue.due(time.Now())
		m.mu.Unlock()
		for _, table := range due {
			creating.Go(func() { m.seat(ctx, table) })
		}
	}
	return nil
}

func (m *matcher) answer(_ context.Context, asked request) (Status, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if asked.Leave {
		m.queue.leave(asked.Player)
		return Status{}, nil
	}
	return m.queue.enter(asked.Player, asked.Contribution, time.Now())
}

// seat tries one table's ID again and again, so that an unknown outcome makes no second table.
func (m *matcher) seat(ctx context.Context, table *match) {
	ctx, cancel := context.WithTimeout(ctx, createTimeout)
	defer cancel()
	order := createOrder(table)
	_ = budget.BuyTable(ctx, m.conn, table.company[0].player, order.Table.Seated) // The queue has admitted them already.
	command := bus.GameCommand(table.game, "", order)
	_, err := m.conn.Send(ctx, command)
	for protocol.CodeOf(err) == protocol.Unavailable && bus.Pause(ctx, time.Second) {
		_, err = m.conn.Send(ctx, command)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil {
		m.log.Warn("a quick match was not seated", "game", table.game, "error", err)
		m.queue.abandon(table)
		return
	}
	table.madeAt = time.Now()
}

func createOrder(m *match) protocol.Order {
	table := &protocol.NewTable{
		Settings: protocol.Settings{Preset: protocol.PresetContest},
		Origin:   &protocol.Origin{Kind: protocol.OriginQuickMatch},
		Seed:     hex.EncodeToString(m.seed[:]),
	}
	for _, s := range m.company {
		table.Seated = append(table.Seated, protocol.Sitter{Player: s.player, Entropy: s.entropy})
	}
	for range tableSeats - len(m.company) {
		table.Bots = append(table.Bots, protocol.Normal)
	}
	return protocol.Order{Command: protocol.Command{Type: protocol.Create}, Table: table}
}
