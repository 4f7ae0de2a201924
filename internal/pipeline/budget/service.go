package budget

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const (
	raisesInterval = 2 * time.Second
	forgetInterval = time.Hour
	// offLifetime is how long budgets stay off after a gateway has said so.
	offLifetime = 10 * reportInterval
)

// raise is stored under a hash of its name, as a network makes no key.
type raise struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
}

func raisesOf(conn *bus.Conn) vault.Bucket { return vault.NewBucket(conn, "budget") }

// Raise gives a player or a network a budget of at least so many bytes, or with 0 the usual one.
func Raise(ctx context.Context, conn *bus.Conn, name string, bytes int64) error {
	data, _ := json.Marshal(raise{name, bytes})
	return raisesOf(conn).Put(ctx, ids.Derive("budget", name), data, 0)
}

type service struct {
	conn *bus.Conn

	mu       sync.Mutex
	accounts accounts
	offUntil time.Time
}

// Serve holds the accounts until ctx ends. It is a lease.Singleton.
func Serve(ctx context.Context, conn *bus.Conn) error {
	s := &service{conn: conn, accounts: accounts{byName: map[string]account{}, raised: map[string]int64{}}}
	revision := s.readRaises(ctx, 0)
	stop, err := rpc.Service{purchaseQuery.By(s.buy), reportQuery.By(s.report), checkQuery.By(s.check)}.StartOwner(conn, lease.SingletonPartition)
	if err != nil {
		return err
	}
	defer stop()
	for forgotAt := time.Now(); bus.Tick(ctx, raisesInterval); {
		revision = s.readRaises(ctx, revision)
		if time.Since(forgotAt) > forgetInterval {
			forgotAt = time.Now()
			s.with((*accounts).forgetIdle)
		}
	}
	return nil
}

// readRaises gives how far it came, so that the next call takes up whatever this one failed to read.
func (s *service) readRaises(ctx context.Context, revision uint64) uint64 {
	_ = raisesOf(s.conn).Each(ctx, "*", revision, func(_ string, data []byte, at uint64) error {
		var raised raise
		if json.Unmarshal(data, &raised) == nil {
			s.with(func(a *accounts) { a.raised[raised.Name] = raised.Bytes })
		}
		revision = at
		return nil
	})
	return revision
}

// with gives the accounts, as of now.
func (s *service) with(use func(*accounts)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.accounts.now, s.accounts.usage = time.Now(), s.conn.Usage()
	if s.accounts.now.Before(s.offUntil) {
		s.accounts.usage = bus.Usage{}
	}
	use(&s.accounts)
}

func (s *service) buy(_ context.Context, asked purchase) (_ struct{}, err error) {
	s.with(func(a *accounts) { err = a.buy(asked) })
	return struct{}{}, err
}

func (s *service) report(_ context.Context, heard report) ([]*protocol.Refusal, error) {
	refusals := make([]*protocol.Refusal, len(heard.Charges))
	s.with(func(a *accounts) {
		if heard.Off {
			s.offUntil = a.now.Add(offLifetime)
		}
		for i, one := range heard.Charges {
			a.charge(one.Payer, one.Bytes)
			if err := a.check(one.Payer, 0, peoplesPlay); err != nil {
				refusals[i] = protocol.AsRefusal(err)
			}
		}
	})
	return refusals, nil
}

func (s *service) check(_ context.Context, asked charge) (_ struct{}, err error) {
	s.with(func(a *accounts) { err = a.check(asked.Payer, asked.Bytes, somethingNew) })
	return struct{}{}, err
}
