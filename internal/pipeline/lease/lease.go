// Package lease spreads the partitions among the processes of a role.
//
// Each process says in a beat which partitions it holds, and its leases lapse when its beats stop. The beats
// go over core NATS, so the election of a stream's leader touches no lease.
package lease

import (
	"context"
	"maps"
	"slices"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	// joinWait is how long a newcomer listens for its peers, who answer its first beat at once. It runs from
	// when that beat has come back, so a slow or lost connection does not pass for having no peers.
	joinWait, joinWaitInProcess = 300 * time.Millisecond, 50 * time.Millisecond
	restartPause                = 200 * time.Millisecond
)

// Singleton is work that only one process of a role does at a time, until ctx ends: the owner of
// SingletonPartition. If it fails, that partition starts again.
type Singleton func(ctx context.Context) error

// SingletonPartition is the partition whose owner is asked for what a Singleton keeps.
const SingletonPartition = 0

// Work serves one partition until ctx ends.
type Work func(ctx context.Context, partition int) error

// holder is this process's leases. Only Share's goroutine uses it.
type holder struct {
	conn  *bus.Conn
	role  string
	work  Work
	peers members
	// held has a partition until its work has returned, and the function that asks for that.
	held     map[int]context.CancelFunc
	released chan int
}

// Share spreads the partitions among the processes of a role, until ctx ends. It calls work for
// each partition that this process owns, and again if that returns. When the partition is handed
// over, work's context ends. A lease only spreads work: two owners must be harmless.
func Share(ctx context.Context, c *bus.Conn, role string, work Work) error {
	h := &holder{conn: c, role: role, work: work, peers: newMembers(c.Node()), held: map[int]context.CancelFunc{}, released: make(chan int)}
	beats, gone := make(chan bus.MemberBeat), make(chan struct{})
	defer close(gone)
	stop, err := c.HearMembers(role, func(beat bus.MemberBeat) {
		select {
		case beats <- beat:
		case <-gone:
		}
	})
	if err != nil {
		return err
	}
	defer stop()

	wait := joinWait
	if c.InProcess() {
		wait = joinWaitInProcess
	}
	var joined <-chan time.Time
	ended, mayClaim := ctx.Done(), false
	for nextBeat := time.NewTimer(0); ended != nil || len(h.held) > 0; {
		select {
		case <-nextBeat.C:
			nextBeat.Reset(h.untilNextBeat())
			h.beat(ctx)
		case beat := <-beats:
			if joined == nil && beat.Node == c.Node() {
				joined = time.After(wait)
			}
			if isNewcomer := h.peers.hear(beat, time.Now()); isNewcomer {
				nextBeat.Reset(h.untilNextBeat())
				h.beat(ctx)
			}
		case partition := <-h.released:
			delete(h.held, partition)
			h.beat(ctx)
		case <-joined:
			mayClaim = true
		case <-ended:
			ended = nil
			h.beat(ctx)
		}
		if mayClaim && ctx.Err() == nil {
			h.rebalance(ctx)
		}
	}
	return nil
}

func (h *holder) beat(ctx context.Context) {
	h.conn.BeatMember(h.role, bus.MemberBeat{Node: h.conn.Node(), Leaving: ctx.Err() != nil, Holds: h.holds()})
}

// untilNextBeat may be long for a process that is alone, as it answers a newcomer at once.
func (h *holder) untilNextBeat() time.Duration {
	if len(h.peers.byNode) == 0 {
		return bus.UntilTick(h.conn.RarerInProcess(bus.BeatInterval))
	}
	return bus.UntilTick(bus.BeatInterval)
}

func (h *holder) holds() []int { return slices.Collect(maps.Keys(h.held)) }

// rebalance lets go of the partitions that are dealt to others, and takes ours once nobody holds them.
func (h *holder) rebalance(ctx context.Context) {
	var taken []int
	for partition, owner := range deal(h.conn.Partitions(), h.peers.staying(h.holds())) {
		release, held := h.held[partition]
		switch ours := owner == h.conn.Node(); {
		case held && !ours:
			release()
		case !held && ours && !h.peers.hold(partition):
			h.take(ctx, partition)
			taken = append(taken, partition)
		}
	}
	if len(taken) == 0 {
		return
	}
	h.beat(ctx)
	if !h.conn.InProcess() {
		h.conn.Logger().Info("took partitions", "role", h.role, "partitions", taken)
	}
}

func (h *holder) take(ctx context.Context, partition int) {
	ctx, h.held[partition] = context.WithCancel(ctx)
	go func() {
		for again := true; again; again = bus.Pause(ctx, restartPause) {
			if err := h.work(ctx, partition); err != nil && ctx.Err() == nil {
				h.conn.Logger().Warn("starting a partition again", "role", h.role, "partition", partition, "error", err)
			}
		}
		h.released <- partition
	}()
}
