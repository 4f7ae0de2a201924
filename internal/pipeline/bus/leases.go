package bus

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	leaseRenewal = 2 * time.Second
	// leasePoll is how soon a lease that was released or has expired is noticed.
	leasePoll = 100 * time.Millisecond
)

// Share spreads the partitions among the processes of a role, until ctx ends. It calls work for
// each partition that this process owns, and again if that returns. When the partition is lost or
// handed over, work's context ends. A lease only spreads work: two owners must be harmless.
func (c *Conn) Share(ctx context.Context, role string, work func(ctx context.Context, partition int) error) error {
	peers := &members{conn: c, subject: "beat.member." + role, heardAt: map[string]time.Time{}, leftAt: map[string]time.Time{}}
	stop, err := subscribeJSON(c, peers.subject, peers.hear)
	if err != nil {
		return err
	}
	defer stop()
	peers.announce()
	var holders sync.WaitGroup
	for partition := range c.Partitions() {
		l := &lease{
			stream: c.Stream(leaseStream), subject: "lease." + role + "." + strconv.Itoa(partition),
			wanted: func() bool { return peers.shouldOwn(partition) }, hasLeft: peers.hasLeft,
		}
		holders.Go(func() {
			l.run(ctx, func(ctx context.Context) {
				for ctx.Err() == nil {
					if err := work(ctx, partition); err != nil && ctx.Err() == nil {
						c.log.Warn("starting a partition again", "role", role, "partition", partition, "error", err)
					}
					Pause(ctx, 2*retryPause)
				}
			})
		})
	}
	for Pause(ctx, memberBeatInterval) {
		peers.announce()
	}
	peers.leave()
	holders.Wait()
	return nil
}

// lease is a message that names its holder, and expires unless it is written again.
type lease struct {
	stream  Stream
	subject string
	wanted  func() bool
	hasLeft func(node string) bool
}

func (l *lease) run(ctx context.Context, work func(context.Context)) {
	for Pause(ctx, leasePoll) {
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
	node := l.stream.conn.node
	current, err := l.stream.Last(ctx, l.subject)
	switch {
	case err == nil && string(current.Data) != node && !l.hasLeft(string(current.Data)):
		return ErrConflict
	case errors.Is(err, jetstream.ErrStreamNotFound) && l.stream.conn.replicas == 1:
		// A single server keeps the leases in memory, and has restarted.
		_, failure := l.stream.conn.js.CreateStream(ctx, leaseConfig(1))
		return errors.Join(err, failure)
	case err != nil && !errors.Is(err, ErrNotFound):
		return err
	}
	_, err = l.stream.AppendAfter(ctx, l.subject, []byte(node), current.Seq)
	if errors.Is(err, ErrConflict) {
		// The rival may be our own earlier write: the next claim will tell.
		return errNoAck
	}
	return err
}

// keep returns when the lease is lost or should go to another.
func (l *lease) keep(ctx context.Context) {
	renewedAt := time.Now()
	for Pause(ctx, leasePoll) && l.wanted() {
		if time.Since(renewedAt) < leaseRenewal {
			continue
		}
		askedAt := time.Now()
		switch err := l.claim(ctx); {
		case err == nil:
			renewedAt = askedAt
		case errors.Is(err, ErrConflict), time.Since(renewedAt) > leaseTTL:
			return
		}
	}
}

// release removes only our own message, so it cannot end a successor's lease.
func (l *lease) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	current, err := l.stream.Last(ctx, l.subject)
	if err != nil || string(current.Data) != l.stream.conn.node {
		return
	}
	_ = l.stream.call(ctx, func(ctx context.Context, handle jetstream.Stream) error {
		return handle.DeleteMsg(ctx, current.Seq)
	})
}
