//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	smallEvent, overloadedEvent = 1000, 5000
	// Requests share so many connections, so that a crowd's sockets fit under a limit of 20,000 open files.
	requestsAtOnce = 2000
	// With pauses of up to 12 s, the slowest of five seats ends a phase after about 10 s.
	personsPause = 12 * time.Second
	eventBreak   = 15
)

// eventFigures are what one event cost and how it felt.
type eventFigures struct {
	cost
	requests, missed, turnedAway int
	toAll, arrivals              latencies
	peakKB                       float64
}

func (f eventFigures) String() string {
	return fmt.Sprintf("%.1f s of CPU in %.0f s, %d moves, %d missed, %d HTTP requests, %d turned away; seen by the table %s; at the table %s; %.0f MB",
		f.cpu.Seconds(), f.elapsed.Seconds(), f.moves, f.missed, f.requests, f.turnedAway, f.toAll, f.arrivals, f.peakKB/1024)
}

// holdEvent measures a tournament from its first sign-up to its end, from one address and with the rate limits on.
func (b *bench) holdEvent(ctx context.Context, plan eventPlan, eachSecond func(*service)) (f eventFigures, _ error) {
	s, err := b.serve(ctx, "always", "--rate-limit=true")
	if err != nil {
		return f, err
	}
	defer s.stop()
	defer s.profile(ctx, fmt.Sprint(plan.entrants))()
	s.client.Transport = &http.Transport{MaxIdleConnsPerHost: requestsAtOnce, MaxConnsPerHost: requestsAtOnce}
	began, cpu := time.Now(), s.cpu()
	e, organiser, err := s.gatherEvent(ctx, plan)
	defer e.fail(nil)
	if err == nil {
		err = e.play(organiser, func() {
			f.peakKB = max(f.peakKB, s.residentKB())
			eachSecond(s)
		})
	}
	if err != nil {
		return f, err
	}
	f.elapsed, f.cpu = time.Since(began), s.cpu()-cpu
	f.toAll, f.arrivals = e.timings()
	e.mu.Lock()
	defer e.mu.Unlock()
	f.moves, f.missed, f.turnedAway = len(f.toAll), e.missed, e.turnedAway
	for shape, count := range e.traffic {
		if strings.Contains(shape, " /") {
			f.requests += count
		}
	}
	if f.moves == 0 || len(f.arrivals) == 0 {
		return f, errors.Join(errors.New("nobody played"), e.firstMiss)
	}
	return f, nil
}

func (b *bench) peopleEvent(ctx context.Context, entrants, spectators int) (eventFigures, error) {
	plan := eventPlan{entrants: entrants, spectators: spectators, longestPause: personsPause, breakSeconds: eventBreak}
	return b.holdEvent(ctx, plan, func(*service) {})
}

func (b *bench) smallEvent(ctx context.Context) ([]row, error) {
	ours, err := b.peopleEvent(ctx, smallEvent, smallEvent/2)
	if err != nil {
		return nil, err
	}
	b.smallEventCPU = ours.cpu
	r := row{what: "1,000 connected entrants and 500 spectators", ours: ours.String(), target: "a quarter of the baseline's CPU", holds: unjudged}
	if b.baseline == "" {
		return []row{r}, nil
	}
	theirs, err := b.released().peopleEvent(ctx, smallEvent, smallEvent/2)
	if err == nil {
		r.beside, r.holds = "the baseline: "+theirs.String(), verdict(4*ours.cpu <= theirs.cpu)
	}
	return []row{r}, err
}

func (b *bench) largeEvent(ctx context.Context) ([]row, error) {
	spectators := b.connections / 3
	entrants := b.connections - spectators
	f, err := b.peopleEvent(ctx, entrants, spectators)
	if err != nil {
		return nil, err
	}
	rows := []row{{
		what: fmt.Sprintf("%d connected entrants and %d spectators", entrants, spectators), ours: f.String(),
		target: "no move missed, p99 under 100 ms, at the table within 3 s (p99), under 1 GB",
		holds:  verdict(f.missed == 0 && f.toAll.quantileMs(0.99) < 100 && f.arrivals.quantileMs(0.99) < 3000 && f.peakKB < 1<<20),
	}}
	if b.smallEventCPU > 0 {
		people, cpu := float64(entrants)/smallEvent, float64(f.cpu)/float64(b.smallEventCPU)
		rows = append(rows, row{
			what: fmt.Sprintf("%.1f times the entrants", people), ours: fmt.Sprintf("%.1f times the CPU", cpu),
			target: "at most a fifth more for each", holds: verdict(cpu <= 1.2*people),
		})
	}
	return rows, nil
}

// overload has a crowd that hardly pauses, while a newcomer tries to sign up each second.
func (b *bench) overload(ctx context.Context) ([]row, error) {
	plan := eventPlan{entrants: overloadedEvent, spectators: smallEvent, longestPause: 300 * time.Millisecond, breakSeconds: eventBreak}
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

// pacedBesideBaseline alternates light loads, as a machine's speed drifts.
func (b *bench) pacedBesideBaseline(ctx context.Context) ([]row, error) {
	sides := []*bench{b}
	if b.baseline != "" {
		sides = append(sides, b.released())
	}
	var sums [2]cost
	for range 2 {
		for i, side := range sides {
			spent, _, err := side.lightLoad(ctx, "always")
			if err != nil {
				return nil, err
			}
			sums[i].add(spent)
		}
	}
	r := row{what: "CPU a move at 200 moves a second, `--sync always`", ours: sums[0].String(), target: "half the baseline's", holds: unjudged}
	if b.baseline != "" {
		r.beside, r.holds = "the baseline: "+sums[1].String(), verdict(2*sums[0].microsPerMove() <= sums[1].microsPerMove())
	}
	if b.peersDir == "" {
		return []row{r}, nil
	}
	for _, name := range []string{colyseus, bgioInMemory, bgioOnDisk} {
		peer, err := b.peer(ctx, name)
		if err != nil {
			return []row{r}, err
		}
		r.beside += fmt.Sprintf("; `%s` %.0f µs", name, peer.Light.ServerCPUUsPerMove)
	}
	return []row{r}, nil
}

// released is the bench with the baseline's programs.
func (b *bench) released() *bench {
	other := *b
	other.bin, other.profiles = b.baseline, ""
	return &other
}
