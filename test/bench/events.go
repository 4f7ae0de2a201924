//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	usualEntrants, overloadedEntrants, eventSpectators = 4000, 10_000, 2000
	// Requests share so many connections, so that a crowd's sockets fit under a limit of 20,000 open files.
	requestsAtOnce = 1000
	// With pauses of up to 12 s, the slowest of five seats ends a phase after about 10 s.
	personsPause = 12 * time.Second
	eventBreak   = 15
)

// eventFigures are what one event cost and how it felt.
type eventFigures struct {
	cost
	missed, turnedAway     int
	acks, phases, arrivals latencies
	playersBytes           int64
	peakKB                 float64
}

func (f eventFigures) bytesPerMove() float64 { return float64(f.playersBytes) / float64(f.moves) }

func (f eventFigures) String() string {
	return fmt.Sprintf("%.0f µs and %.0f bytes a move; %d moves in %.0f s, %d missed; %d turned away; the ack %s; the next phase %s; at the table %s; %.0f MB",
		f.microsPerMove(), f.bytesPerMove(), f.moves, f.elapsed.Seconds(), f.missed, f.turnedAway, f.acks, f.phases, f.arrivals, f.peakKB/1024)
}

// dialFromHalls comes from one of a few loopback addresses, as a single one may sign up only 12,000 people at once.
func dialFromHalls(ctx context.Context, network, address string) (net.Conn, error) {
	const halls = 4
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 2+rand.N[byte](halls))}}
	return dialer.DialContext(ctx, network, address)
}

// holdEvent measures a tournament from its start to its end, with the rate limits on.
func (b *bench) holdEvent(ctx context.Context, plan eventPlan, eachSecond func(*service)) (f eventFigures, _ error) {
	s, err := b.serve(ctx, "always", "--rate-limit=true")
	if err != nil {
		return f, err
	}
	defer s.stop()
	s.client.Transport = &http.Transport{MaxIdleConnsPerHost: requestsAtOnce, MaxConnsPerHost: requestsAtOnce, DialContext: dialFromHalls}
	plan.rounds, plan.cutAfter, plan.breakSeconds, plan.wholeViews = b.rounds, b.cutAfter, eventBreak, b.bin == b.baseline
	e, organiser, err := s.gatherEvent(ctx, plan)
	defer e.fail(nil)
	if err != nil {
		return f, err
	}
	defer s.profile(ctx, fmt.Sprint(plan.entrants))()
	began, cpu, bytes := time.Now(), s.cpu(), e.playersBytes.Load()
	err = e.play(organiser, func() {
		f.peakKB = max(f.peakKB, s.residentKB())
		eachSecond(s)
	})
	if err != nil {
		return f, err
	}
	f.elapsed, f.cpu, f.playersBytes = time.Since(began), s.cpu()-cpu, e.playersBytes.Load()-bytes
	f.phases, f.arrivals = e.timings()
	e.mu.Lock()
	defer e.mu.Unlock()
	f.acks, f.moves, f.missed, f.turnedAway = e.acks, len(e.acks), e.missed, e.turnedAway
	if len(f.phases) == 0 || len(f.arrivals) == 0 {
		return f, errors.Join(errors.New("nobody played"), e.firstMiss)
	}
	return f, nil
}

func (b *bench) peopleEvent(ctx context.Context, entrants int) (eventFigures, error) {
	return b.holdEvent(ctx, eventPlan{entrants: entrants, spectators: eventSpectators, longestPause: personsPause}, func(*service) {})
}

// usualEvent holds ours and the baseline's at the same time, as a machine's speed drifts over the minutes that they take.
func (b *bench) usualEvent(ctx context.Context) ([]row, error) {
	var ours, theirs eventFigures
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		ours, err = b.peopleEvent(ctx, usualEntrants)
		return err
	})
	if b.baseline != "" {
		both.Go(func() (err error) {
			theirs, err = b.released().peopleEvent(ctx, usualEntrants)
			return err
		})
	}
	if err := both.Wait(); err != nil {
		return nil, err
	}
	r := row{
		what: fmt.Sprintf("%d connected entrants and %d spectators", usualEntrants, eventSpectators), ours: ours.String(),
		target: "half the baseline's CPU a move, and a third of its bytes", holds: unjudged,
	}
	if b.baseline != "" {
		r.beside = "the baseline: " + theirs.String()
		r.holds = verdict(2*ours.microsPerMove() <= theirs.microsPerMove() && 3*ours.bytesPerMove() <= theirs.bytesPerMove())
	}
	return []row{r}, nil
}

func (b *bench) largeEvent(ctx context.Context) ([]row, error) {
	f, err := b.peopleEvent(ctx, b.entrants)
	if err != nil {
		return nil, err
	}
	return []row{{
		what: fmt.Sprintf("%d connected entrants and %d spectators", b.entrants, eventSpectators), ours: f.String(),
		target: "no move missed, the next phase within 100 ms and the table within 3 s (p99), under 1 GB",
		holds:  verdict(f.missed == 0 && f.phases.quantileMs(0.99) < 100 && f.arrivals.quantileMs(0.99) < 3000 && f.peakKB < 1<<20),
	}}, nil
}

// overload has a crowd that hardly pauses, while a newcomer tries to sign up each second.
func (b *bench) overload(ctx context.Context) ([]row, error) {
	plan := eventPlan{entrants: overloadedEntrants, spectators: eventSpectators, longestPause: 300 * time.Millisecond}
	var refused, admittedAfter int
	f, err := b.holdEvent(ctx, plan, func(s *service) {
		if s.call(ctx, http.MethodPost, "/v1/players", "", map[string]string{"name": "Newcomer"}, nil) != nil {
			refused++
		} else if refused > 0 {
			admittedAfter++
		}
	})
	if err != nil {
		return nil, err
	}
	return []row{{
		what: fmt.Sprintf("%d entrants who pause for at most %s", plan.entrants, plan.longestPause), ours: f.String(),
		beside: fmt.Sprintf("%d newcomers refused, %d admitted after that", refused, admittedAfter),
		target: "newcomers refused and later admitted, no move missed", holds: verdict(f.missed == 0 && refused > 0 && admittedAfter > 0),
	}}, nil
}
