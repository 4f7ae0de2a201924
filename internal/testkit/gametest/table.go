// Package gametest plays games in memory for tests, and keeps their logs as the pipeline would.
package gametest

import (
	"crypto/sha256"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/record"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// ID is every test table's.
const ID = "g1"

// Table is one game with a clock that the test moves.
type Table struct {
	*domain.State
	Now     time.Time
	Version int
	// Accepted lists the requests that were not refused.
	Accepted []domain.Request
	// Record is the game's record so far.
	Record []byte

	tb      testing.TB
	seed    [32]byte
	records []events.Record
}

// New is a table that has not been created yet. The number decides its seed.
func New(tb testing.TB, number uint64) *Table {
	table := &Table{
		State: domain.New(ID), Now: time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC),
		tb: tb, seed: sha256.Sum256(fmt.Append(nil, number)),
	}
	table.OnLine(func(_ record.Line, text []byte) { table.Record = append(table.Record, text...) })
	return table
}

// Name stands in for the players' profiles.
func Name(player string) string { return "Name of " + player }

// Try sends an order now, from a player or, if by is empty, from the service.
func (t *Table) Try(by string, order protocol.Order) ([]events.Event, error) {
	request := domain.Request{Order: order, By: by, System: by == "", Now: t.Now, Seed: func() [32]byte { return t.seed }}
	decided, err := t.Submit(&request)
	if err != nil {
		return nil, err
	}
	if len(decided) > 0 {
		t.Version++
	}
	t.Accepted = append(t.Accepted, request)
	t.records = append(t.records, events.Record{
		Format: events.Format, Prior: len(t.records), At: t.Now, BusSeq: uint64(len(t.Accepted)), BusTime: t.Now,
		Entries: []events.Entry{{ID: fmt.Sprint("c", len(t.Accepted)), By: by, Events: decided}},
	})
	return decided, nil
}

// Must is Try for an order that has to be accepted.
func (t *Table) Must(by string, order protocol.Order) []events.Event {
	decided, err := t.Try(by, order)
	require.NoError(t.tb, err, "%s from %q", order.Type, by)
	return decided
}

// Send is Must for a command that has nothing but its type.
func (t *Table) Send(by string, kind protocol.CommandType) []events.Event {
	return t.Must(by, Plain(kind))
}

// Plain is an order that has nothing but its type.
func Plain(kind protocol.CommandType) protocol.Order {
	return protocol.Order{Command: protocol.Command{Type: kind}}
}

// Create makes the table, with a host or, if by is empty, seated by the service.
func (t *Table) Create(by string, table protocol.NewTable) *Table {
	t.Must(by, protocol.Order{Command: protocol.Command{Type: protocol.Create}, Table: &table})
	return t
}

// JoinOrder is a join from someone whose name is like nobody's at the table.
func (t *Table) JoinOrder(entropy string) protocol.Order {
	order := protocol.Order{Command: protocol.Command{Type: protocol.Join, Entropy: entropy}}
	for _, seat := range t.Seats {
		order.Distinct = append(order.Distinct, seat.Player)
	}
	return order
}

// Move makes a seat's move in the open phase.
func (t *Table) Move(seat int, move protocol.Move) []events.Event {
	return t.Must(t.Seats[seat].Player, t.MoveRequest(seat, move).Order)
}

// Ring moves the clock on to the alarm, and sends its time-out.
func (t *Table) Ring() []events.Event {
	if t.Alarm().After(t.Now) {
		t.Now = t.Alarm()
	}
	return t.Must("", t.TimeOut())
}

// Log is what the event stream would hold, with one command in each record.
func (t *Table) Log() []decider.Stored {
	log := make([]decider.Stored, len(t.records))
	for i, stored := range t.records {
		data, err := stored.Encode()
		require.NoError(t.tb, err)
		log[i] = decider.Stored{Key: decider.Key{Kind: decider.Game, ID: ID}, Seq: uint64(i + 1), Data: data}
	}
	return log
}
