// Package lease spreads the partitions among the processes of a role.
package lease

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	leaseRenewal = 2 * time.Second
	// leasePoll is how soon a lease that was released or has expired is noticed.
	leasePoll      = 100 * time.Millisecond
	releaseTimeout = 3 * time.Second
)

var errUnsure = errors.New("the lease may or may not be ours")

// Singleton is work that only one process of a role does at a time, until ctx ends: the owner of
// SingletonPartition. If it fails, that partition starts again.
type Singleton func(ctx context.Context) error

// SingletonPartition is the partition whose owner is asked for what a Singleton keeps.
const SingletonPartition = 0

// Share spreads the partitions among the processes of a role, until ctx ends. It calls work for
// each partition that this process owns, and again if that returns. When the partition is lost or
// handed over, work's context ends. A lease only spreads work: two owners must be harmless.
func Share(ctx context.Context, c *bus.Conn, role string, work func(ctx context.Context, partition int) error) error {
	peers := &members{conn: c, role: role, heardAt: map[string]time.Time{}, leftAt: map[string]time.Time{}}
	stop, err := c.HearMembers(role, peers.hear)
	if err != nil {
		return err
	}
	defer stop()
	peers.announce()
	var holders sync.WaitGroup
	for partition := range c.Partitions() {
		l := &lease{
			conn: c, subject: "lease." + role + "." + strconv.Itoa(partition),
			wanted: func() bool { return peers.shouldOwn(partition) }, hasLeft: peers.hasLeft,
		}
		holders.Go(func() {
			l.run(ctx, func(ctx context.Context) {
				for ctx.Err() == nil {
					if err := work(ctx, partition); err != nil && ctx.Err() == nil {
						c.Logger().Warn("starting a partition again", "role", role, "partition", partition, "error", err)
					}
					bus.Pause(ctx, 2*leasePoll)
				}
			})
		})
	}
	for bus.Pause(ctx, memberBeatInterval) {
		peers.announce()
	}
	peers.leave()
	holders.Wait()
	return nil
}

// lease is a message that names its holder, and expires unless it is written again.
type lease struct {
	conn    *bus.Conn
	subject string
	wanted  func() bool
	hasLeft func(node string) bool
}

func (l *lease) run(ctx context.Context, work func(context.Context)) {
	for bus.Pause(ctx, leasePoll) {
		if !l.wanted() || l.claim(ctx) != nil {
			continue
		}
		held, lose := context.WithCancel(ctx)
		var working sync.WaitGroup
		working.Go(func() { work(held) })
		l.keep(ctx)
		lose()
		working.Wait()
		l.release(ctx)
	}
}

// claim takes or renews the lease, and gives ErrConflict if it is another's.
func (l *lease) claim(ctx context.Context) error {
	node := l.conn.Node()
	current, err := l.conn.ReadLease(ctx, l.subject)
	switch {
	case err == nil && string(current.Data) != node && !l.hasLeft(string(current.Data)):
		return bus.ErrConflict
	case err != nil && !errors.Is(err, bus.ErrNotFound):
		return err
	}
	_, err = l.conn.Leases().AppendAfter(ctx, l.subject, []byte(node), current.Seq)
	if errors.Is(err, bus.ErrConflict) {
		// The rival may be our own earlier write: the next claim will tell.
		return errUnsure
	}
	return err
}

// keep returns when the lease is lost or should go to another.
func (l *lease) keep(ctx context.Context) {
	renewedAt := time.Now()
	for bus.Pause(ctx, leasePoll) && l.wanted() {
		if time.Since(renewedAt) < leaseRenewal {
			continue
		}
		askedAt := time.Now()
		switch err := l.claim(ctx); {
		case err == nil:
			renewedAt = askedAt
		case errors.Is(err, bus.ErrConflict), time.Since(renewedAt) > bus.LeaseTTL:
			return
		}
	}
}

// release removes only our own message, so it cannot end a successor's lease.
func (l *lease) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	current, err := l.conn.ReadLease(ctx, l.subject)
	if err != nil || string(current.Data) != l.conn.Node() {
		return
	}
	_ = l.conn.Leases().Delete(ctx, current.Seq)
}
