// Package reviews serves the reviews of finished games. It computes each when asked, and stores none.
package reviews

import (
	"context"
	"errors"
	"sync"
	"time"

	"hellapagos/internal/domain/replay"
	"hellapagos/internal/domain/review"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const (
	// maxWaiting is how many reviews may wait for a process's one worker, and keptReviews how many it remembers.
	maxWaiting, keptReviews = 32, 500
	// answerAfter is the longest that a request waits for its review, which is within the asker's patience.
	answerAfter = 3 * time.Second
	// rest parks the worker between two batches, so that whatever else is ready runs first.
	rest = 100 * time.Microsecond
)

type subject struct {
	Game string `json:"game"`
	Seat int    `json:"seat"`
}

type request struct {
	subject
	// Begin says that the caller's limit allows a new review.
	Begin bool `json:"begin,omitempty"`
}

// answer has no report while that is being computed, or is not Begun.
type answer struct {
	Begun  bool           `json:"begun"`
	Report *review.Report `json:"report,omitempty"`
}

var query = rpc.Read[request, answer]{Name: "review"}

// job is one review. Its report and err may be read once done is closed.
type job struct {
	moments []replay.Moment
	done    chan struct{}
	report  review.Report
	err     error
}

// Service computes one review at a time, for all of a process's partitions.
type Service struct {
	conn      *bus.Conn
	waiting   chan *job
	beginning sync.Mutex
	jobs      *cache.Cache[subject, *job]
}

// New makes a service, which needs Run.
func New(conn *bus.Conn) *Service {
	return &Service{conn: conn, waiting: make(chan *job, maxWaiting), jobs: cache.New[subject, *job](cache.Options{Size: keptReviews})}
}

// Serve answers for one partition's games, so that one who asks again finds the same job.
func (s *Service) Serve(ctx context.Context, partition *projector.Partition) error {
	return rpc.Service{query.By(s.answer)}.RunOwner(ctx, s.conn, partition.Number)
}

func (s *Service) answer(ctx context.Context, asked request) (answer, error) {
	// The log is read each time, so that a pruned game's review goes with it.
	moments, err := s.momentsOf(ctx, asked.subject)
	if err != nil {
		return answer{}, err
	}
	j, err := s.find(asked, moments)
	if j == nil {
		return answer{}, err
	}
	select {
	case <-j.done:
		return answer{Begun: true, Report: &j.report}, j.err
	case <-time.After(answerAfter):
		return answer{Begun: true}, nil
	case <-ctx.Done():
		return answer{}, ctx.Err()
	}
}

func (s *Service) momentsOf(ctx context.Context, of subject) ([]replay.Moment, error) {
	// A negative seat would be a point of view that sees more.
	if of.Seat < 0 {
		return nil, protocol.Refuse(protocol.Malformed, "seat must be a seat's number")
	}
	log, err := s.conn.Log(ctx, decider.Key{Kind: decider.Game, ID: of.Game})
	if err != nil {
		return nil, err
	}
	moments, err := replay.Moments(of.Game, log, replay.Viewpoint(of.Seat), nil)
	if _, refused := errors.AsType[*protocol.Refusal](err); err != nil && !refused {
		return nil, ledger.ErrParked
	}
	return moments, err
}

// find gives a review's job, or nil if it has none and may not begin one.
func (s *Service) find(asked request, moments []replay.Moment) (*job, error) {
	s.beginning.Lock()
	defer s.beginning.Unlock()
	if j, found := s.jobs.GetIfPresent(asked.subject); found || !asked.Begin {
		return j, nil
	}
	j := &job{moments: moments, done: make(chan struct{})}
	select {
	case s.waiting <- j:
		s.jobs.Set(asked.subject, j)
		return j, nil
	default:
		return nil, protocol.Refuse(protocol.Unavailable, "%d reviews are waiting; ask again in a minute", maxWaiting)
	}
}

// Run computes the reviews until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	for {
		select {
		case j := <-s.waiting:
			j.report, j.err = compute(ctx, j.moments)
			j.moments = nil
			close(j.done)
		case <-ctx.Done():
			return nil
		}
	}
}

func compute(ctx context.Context, moments []replay.Moment) (_ review.Report, err error) {
	defer decider.Contain(&err)
	return review.Of(moments, func() error {
		time.Sleep(rest)
		return ctx.Err()
	})
}
