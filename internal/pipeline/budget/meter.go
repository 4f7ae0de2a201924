package budget

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/lease"
)

const (
	reportInterval = 250 * time.Millisecond
	// chargesAtOnce fit one message, and so do their answers.
	chargesAtOnce = 2000
	// A refusal is kept up by each report of the payer's, so only one who has paused gets past it, for a moment.
	maxRefused, refusalLifetime = 100_000, time.Minute
)

// Meter is a gateway's side of the budgets.
type Meter struct {
	conn    *bus.Conn
	on      bool
	refused *cache.Cache[Payer, error]

	mu         sync.Mutex
	unreported map[Payer]int64
}

// NewMeter makes a meter. One that is not on refuses nothing.
func NewMeter(conn *bus.Conn, on bool) *Meter {
	refused := cache.New[Payer, error](cache.Options{Size: maxRefused, Lifetime: refusalLifetime})
	return &Meter{conn: conn, on: on, refused: refused, unreported: map[Payer]int64{}}
}

// Buy charges for something new, such as a table or a roster, and calls store, or refuses what the payer cannot afford.
// If store fails, the charge is taken back. If the accounts cannot be asked, the site goes on without them.
func (m *Meter) Buy(ctx context.Context, payer Payer, bytes int64, store func() error) error {
	if !m.on {
		return store()
	}
	if err := buy(ctx, m.conn, purchase{Host: payer, Bytes: bytes}); IsOver(err) {
		return cmp.Or(m.conn.RequireRoom(), err) // With no room left, everyone is over.
	}
	err := store()
	if err != nil {
		m.charge(payer, -bytes)
	}
	return err
}

// Use is a Buy for something small, such as a move or a message. It asks nobody, and refuses only a payer
// who was well over their budget at the last report.
func (m *Meter) Use(payer Payer, bytes int64, store func() error) error {
	if !m.on {
		return store()
	}
	err, refused := m.refused.GetIfPresent(payer)
	if !refused {
		err = store()
	}
	if err != nil {
		bytes = 0 // The next report still asks whether a refusal holds.
	}
	m.charge(payer, bytes)
	return err
}

func (m *Meter) charge(payer Payer, bytes int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unreported[payer] += bytes
}

// Run reports the charges until ctx ends.
func (m *Meter) Run(ctx context.Context) {
	for bus.Tick(ctx, reportInterval) {
		if !m.on {
			m.send(ctx, report{Off: true})
		}
		for charges := range slices.Chunk(m.takeCharges(), chargesAtOnce) {
			m.send(ctx, report{Charges: charges})
		}
	}
}

func (m *Meter) takeCharges() (charges []charge) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for payer, bytes := range m.unreported {
		charges = append(charges, charge{payer, bytes})
	}
	clear(m.unreported)
	return charges
}

// send lets a report go that nobody answers: the accounts are then starting afresh.
func (m *Meter) send(ctx context.Context, sent report) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	refusals, _ := reportQuery.AskOwner(ctx, m.conn, lease.SingletonPartition, sent)
	for i, refusal := range refusals {
		if payer := sent.Charges[i].Payer; refusal != nil {
			m.refused.Set(payer, refusal)
		} else {
			m.refused.Invalidate(payer)
		}
	}
}
