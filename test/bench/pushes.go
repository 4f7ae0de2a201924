//go:build linux

package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"hellapagos/internal/testkit/pushtest"
)

const (
	// The other tables have moves enough for the light load, for as long as the pushes may take.
	pushTables     = 200
	longestPushing = time.Minute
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
	start, browsers, err := s.gatherAbsent(ctx, service, entrants)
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
	spent, meanwhile, err := c.measure(s, "pushing", func() error {
		began := time.Now()
		err := start()
		for ; err == nil && (took == 0 || service.Accepted() < entrants) && took < longestPushing; took = time.Since(began) {
			err = c.pace(lightRate/2, lightRate)
		}
		return err
	})
	if err == nil {
		err = checkPushes(browsers)
	}
	if err != nil {
		return nil, err
	}
	return []row{{
		what: fmt.Sprintf("%d pushes for a round's start", entrants), ours: fmt.Sprintf("%.1f s", took.Seconds()),
		beside: fmt.Sprintf("%.1f s of CPU, with the seating and the moves", spent.cpu.Seconds()), target: "within 30 s", holds: verdict(took <= pushTarget),
	}, {
		what: "200 moves a second meanwhile", ours: meanwhile.toAll.String(), beside: "before: " + usual.toAll.String(),
		target: "p99 within twice that", holds: verdict(meanwhile.toAll.quantileMs(0.99) <= 2*usual.toAll.quantileMs(0.99)),
	}}, nil
}

// gatherAbsent makes a tournament whose entrants have each subscribed a browser, and gives the call that starts it.
func (s *site) gatherAbsent(ctx context.Context, service *pushtest.Service, entrants int) (start func() error, browsers []*pushtest.Browser, err error) {
	var owner, created struct{ ID, Token string }
	err = s.call(ctx, http.MethodPost, "/v1/players", "", map[string]string{"name": "Organiser"}, &owner)
	if err == nil {
		err = s.call(ctx, http.MethodPost, "/v1/tournaments", owner.Token, map[string]any{"name": "Open", "timers": settings.Timers}, &created)
	}
	if err != nil {
		return nil, nil, err
	}
	send := func(token, command string) error {
		return s.call(ctx, http.MethodPost, "/v1/tournaments/"+created.ID+"/commands", token, map[string]string{"type": command}, nil)
	}
	browsers = make([]*pushtest.Browser, entrants)
	err = inParallel(entrants, func(i int) error {
		var player struct{ Token string }
		browsers[i] = service.NewBrowser()
		err := s.call(ctx, http.MethodPost, "/v1/players", "", map[string]string{"name": fmt.Sprint("Entrant ", i)}, &player)
		if err == nil {
			err = s.call(ctx, http.MethodPost, "/v1/me/push-subscriptions", player.Token, browsers[i].Subscription(), nil)
		}
		if err == nil {
			err = send(player.Token, "join")
		}
		return err
	})
	return func() error { return send(owner.Token, "start") }, browsers, err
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
