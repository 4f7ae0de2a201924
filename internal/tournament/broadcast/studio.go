package broadcast

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/protocol"
)

const (
	// A tape that nobody watches leaves memory, and is read from the log when someone does.
	tapesPerPartition = 128
	idleTime          = 2 * time.Minute
)

var (
	errNoTournament = protocol.Refuse(protocol.NotFound, "there is no such tournament")
	errNoFeed       = protocol.Refuse(protocol.Conflict, "this tournament was created with no caster_delay, so it has no caster's feed")
)

// studio draws the channels of one partition, in the projector's process.
type studio struct {
	partition *projector.Partition
	conn      *bus.Conn
	players   *account.Directory
	booths    bus.Bucket
	now       func() time.Time

	mu    sync.Mutex
	tapes *simplelru.LRU[source, *tape]
}

// Serve answers the gateways for one partition until ctx ends. Delays are measured against now.
func Serve(ctx context.Context, partition *projector.Partition, players *account.Directory, now func() time.Time) error {
	tapes, _ := simplelru.NewLRU[source, *tape](tapesPerPartition, nil)
	s := &studio{partition: partition, conn: partition.Bus, players: players, booths: partition.Bus.Bucket("caster"), now: now, tapes: tapes}
	ctx, stop := context.WithCancel(ctx)
	var sweeping sync.WaitGroup
	defer sweeping.Wait()
	defer stop()
	sweeping.Go(func() {
		for bus.Pause(ctx, idleTime/2) {
			s.dropIdle()
		}
	})
	return bus.Service{
		pictureQuery.By(s.picture), deskQuery.By(s.desk), admitQuery.By(s.admit),
		pinQuery.By(s.pin), issueQuery.By(s.issue), revokeQuery.By(s.revoke),
	}.RunOwner(ctx, s.conn, partition.Number)
}

func (s *studio) dropIdle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range s.tapes.Keys() {
		if t, _ := s.tapes.Peek(key); time.Since(t.used) > idleTime {
			s.tapes.Remove(key)
		}
	}
}

// shelved gives a tape. It makes a missing one only if asked to.
func (s *studio) shelved(id string, delayed, create bool) *tape {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := source{Tournament: id, Delayed: delayed}
	t, found := s.tapes.Get(key)
	if !found && !create {
		return nil
	}
	if !found {
		t = newTape(id, delayed)
		s.tapes.Add(key, t)
	}
	t.used = time.Now()
	return t
}

// play calls look with a tape that is locked, and wound as far as is due.
func (s *studio) play(ctx context.Context, id string, delayed bool, look func(*tape) error) error {
	t := s.shelved(id, delayed, false)
	if t == nil {
		// An ID that names no tournament gets no tape, so it pushes none out.
		last, err := s.conn.LastSeq(ctx, decider.Key{Kind: decider.Tournament, ID: id})
		if err != nil {
			return err
		}
		if last == 0 {
			return errNoTournament
		}
		t = s.shelved(id, delayed, true)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.wind(ctx, s.conn, s.now()); err != nil {
		return err
	}
	return look(t)
}
