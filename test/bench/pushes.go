//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"hellapagos/internal/testkit/pushtest"
	"hellapagos/internal/tournament/rules"
)

const (
	// The other tables have moves enough for the light load, for as long as the pushes may take.
	pushTables     = 200
	longestPushing = time.Minute
	movesAtOnce    = lightRate / 2
	pushTarget     = 30 * time.Second
)

// pushes starts a round whose entrants have no page open, while other tables play. It times those tables' moves
// from the start, so the seating of the round counts too.
func (b *bench) pushes(ctx context.Context) ([]row, error) {
	entrants := b.connections * 2 / 3
	s, err := b.serve(ctx, "always", "--outbound-allow", "127.0.0.1/32")
	if err != nil {
		return nil, err
	}
	defer s.stop()
	var key struct{ Key string }
	if err := s.call(ctx, http.MethodGet, "/v1/push-key", "", nil, &key); err != nil {
		return nil, err
	}
	service := pushtest.Start(key.Key)
	defer service.Close()
	absent, err := s.gatherAbsent(ctx, service, entrants)
	if err != nil {
		return nil, err
	}
	c, err := s.gather(ctx, pushTables)
	if err != nil {
		return nil, err
	}
	defer c.leave()
	_, usual, err := c.measure(s, "usual", func() error { return c.pace(lightRate*int(b.measure.Seconds()), lightRate) })
	if err != nil {
		return nil, err
	}
	var took time.Duration
	var movesWhileSeating int
	spent, meanwhile, err := c.measure(s, "pushing", func() error {
		began, seated := time.Now(), false
		err := absent.send(ctx, absent.owner, "start")
		for ; err == nil && (!seated || service.Accepted() < entrants) && took < longestPushing; took = time.Since(began) {
			if seated = seated || absent.isSeated(ctx); !seated {
				movesWhileSeating += movesAtOnce
			}
			err = c.pace(movesAtOnce, lightRate)
		}
		return err
	})
	if err == nil {
		err = checkPushes(absent.browsers)
	}
	if err != nil {
		return nil, err
	}
	afterSeating := slices.Clone(meanwhile.toAll[min(movesWhileSeating, len(meanwhile.toAll)-1):])
	return []row{{
		what: fmt.Sprintf("%d pushes for a round's start", entrants), ours: fmt.Sprintf("%.1f s", took.Seconds()),
		beside: fmt.Sprintf("%.1f s of CPU, with the seating and the moves", spent.cpu.Seconds()), target: "within 30 s", holds: verdict(took <= pushTarget),
	}, {
		what: "200 moves a second meanwhile", ours: meanwhile.toAll.String(), beside: "before: " + usual.toAll.String(),
		target: "p99 within twice that", holds: verdict(meanwhile.toAll.quantileMs(0.99) <= 2*usual.toAll.quantileMs(0.99)),
	}, {
		what: "those moves, once the round's games exist", ours: afterSeating.String(), beside: fmt.Sprintf("%d of the %d moves", len(afterSeating), len(meanwhile.toAll)),
		target: "p99 within twice that", holds: verdict(afterSeating.quantileMs(0.99) <= 2*usual.toAll.quantileMs(0.99)),
	}}, nil
}

// absentEvent is a tournament whose entrants have each subscribed a browser, and have no page open.
type absentEvent struct {
	*site
	id, owner string
	browsers  []*pushtest.Browser
}

func (s *site) gatherAbsent(ctx context.Context, service *pushtest.Service, entrants int) (*absentEvent, error) {
	var owner, created struct{ ID, Token string }
	err := s.call(ctx, http.MethodPost, "/v1/players", "", map[string]string{"name": "Organiser"}, &owner)
	if err == nil {
		plan := map[string]any{"name": "Open", "table_size": eventTableSize, "timers": settings.Timers}
		err = s.call(ctx, http.MethodPost, "/v1/tournaments", owner.Token, plan, &created)
	}
	if err != nil {
		return nil, err
	}
	e := &absentEvent{s, created.ID, owner.Token, make([]*pushtest.Browser, entrants)}
	return e, inParallel(entrants, func(i int) error {
		var player struct{ Token string }
		e.browsers[i] = service.NewBrowser()
		err := s.call(ctx, http.MethodPost, "/v1/players", "", map[string]string{"name": fmt.Sprint("Entrant ", i)}, &player)
		if err == nil {
			err = s.call(ctx, http.MethodPost, "/v1/me/push-subscriptions", player.Token, e.browsers[i].Subscription(), nil)
		}
		if err == nil {
			err = e.send(ctx, player.Token, "join")
		}
		return err
	})
}

func (e *absentEvent) send(ctx context.Context, token, command string) error {
	return e.call(ctx, http.MethodPost, "/v1/tournaments/"+e.id+"/commands", token, map[string]string{"type": command}, nil)
}

// isSeated says whether the game of the round's last table exists.
func (e *absentEvent) isSeated(ctx context.Context) bool {
	last := rules.GameID(e.id, rules.Place{Round: 1, Table: (len(e.browsers) + eventTableSize - 1) / eventTableSize})
	return e.call(ctx, http.MethodGet, "/v1/games/"+last, "", nil, nil) == nil
}

// checkPushes verifies and decrypts them all, once the clock has stopped.
func checkPushes(browsers []*pushtest.Browser) error {
	return inParallel(len(browsers), func(i int) error {
		pushes, err := browsers[i].Pushes()
		if err == nil && (len(pushes) != 1 || pushes[0].Type != "table_ready") {
			err = fmt.Errorf("an entrant was pushed %v, and not just their table", pushes)
		}
		return err
	})
}
