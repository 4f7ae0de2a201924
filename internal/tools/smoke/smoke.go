// Package smoke proves an installation from outside, with what any player's page does.
package smoke

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"hellapagos/internal/domain/bot"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tools/verify"
)

const (
	seats  = 3
	rounds = 2
)

type player struct{ ID, Token string }

// check is one run, and what its steps hand on to each other.
type check struct {
	site        *site
	stepTimeout time.Duration
	report      io.Writer

	players    []player
	game       string
	commitment string
	spectators []*spectator
	// version is that of the last accepted command, and last the view of the finished game.
	version int
	last    protocol.View
}

type step struct {
	name string
	run  func(context.Context) error
}

// Run writes a line to report for each step, and stops at the first that fails. It erases its players in any case.
func Run(ctx context.Context, address string, stepTimeout time.Duration, report io.Writer) error {
	site, err := siteAt(address)
	if err != nil {
		return err
	}
	c := &check{site: site, stepTimeout: stepTimeout, report: report}
	following, stopFollowing := context.WithCancel(ctx)
	defer stopFollowing()
	for _, next := range []step{
		{"reach the site", c.reach},
		{"sign up three players", c.signUp},
		{"open a table", c.openTable},
		{"follow it over a WebSocket", func(ctx context.Context) error { return c.addSpectator(ctx, site.followSocket(following, c.game)) }},
		{"follow it over an event stream", func(ctx context.Context) error { return c.addSpectator(ctx, site.followStream(following, c.game)) }},
		{"play a game", c.play},
		{"see its end as a spectator", c.seeEnd},
		{"verify its record", c.verifyRecord},
	} {
		if err = c.take(ctx, next); err != nil {
			break
		}
	}
	if len(c.players) == 0 {
		return err
	}
	return errors.Join(err, c.take(context.WithoutCancel(ctx), step{"erase the players", c.erase}))
}

func (c *check) take(ctx context.Context, s step) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.stepTimeout, fmt.Errorf("nothing came in %s", c.stepTimeout))
	defer cancel()
	began := time.Now()
	if err := s.run(ctx); err != nil {
		fmt.Fprintf(c.report, "FAILED  %s\n", s.name)
		return fmt.Errorf("%s: %w", s.name, err)
	}
	fmt.Fprintf(c.report, "ok      %s (%s)\n", s.name, time.Since(began).Round(time.Millisecond))
	return nil
}

func (c *check) reach(ctx context.Context) error {
	var clock struct{ Now time.Time }
	if err := c.site.call(ctx, "", http.MethodGet, "/v1/time", nil, &clock); err != nil {
		return err
	}
	if clock.Now.IsZero() {
		return errors.New("GET /v1/time gave no time, so this is not a Hellapagos site")
	}
	page, err := c.site.send(ctx, "", http.MethodGet, "/", nil)
	if err == nil && !strings.Contains(string(page), "<script") {
		return errors.New("the API answers, but / is not the site's page")
	}
	return err
}

func (c *check) signUp(ctx context.Context) error {
	for number := 1; number <= seats; number++ {
		var p player
		if err := c.site.call(ctx, "", http.MethodPost, "/v1/players", map[string]any{"name": fmt.Sprint("Smoke test ", number), "bot": true}, &p); err != nil {
			return err
		}
		c.players = append(c.players, p)
	}
	return nil
}

// openTable makes a private table, which is in no list, with house rules, so that it is not rated.
func (c *check) openTable(ctx context.Context) error {
	var created struct{ ID string }
	settings := protocol.Settings{Options: protocol.Options{MaxRounds: new(rounds)}}
	if err := c.site.call(ctx, c.players[0].Token, http.MethodPost, "/v1/games", settings, &created); err != nil {
		return err
	}
	c.game = created.ID
	for _, guest := range c.players[1:] {
		if err := c.command(ctx, guest, protocol.Command{ID: "join", Type: protocol.Join}); err != nil {
			return err
		}
	}
	lobby, err := c.view(ctx, c.players[0].Token)
	c.commitment = lobby.Commitment
	return err
}

func (c *check) command(ctx context.Context, by player, command protocol.Command) error {
	var accepted struct{ Version int }
	err := c.site.call(ctx, by.Token, http.MethodPost, "/v1/games/"+c.game+"/commands", command, &accepted)
	c.version = max(c.version, accepted.Version)
	return err
}

func (c *check) view(ctx context.Context, token string) (view protocol.View, err error) {
	err = c.site.call(ctx, token, http.MethodGet, fmt.Sprintf("/v1/games/%s?min_version=%d", c.game, c.version), nil, &view)
	return view, err
}

func (c *check) addSpectator(ctx context.Context, s *spectator) error {
	c.spectators = append(c.spectators, s)
	_, err := s.await(ctx, c.version)
	return err
}

func (c *check) play(ctx context.Context) error {
	if err := c.command(ctx, c.players[0], protocol.Command{ID: "start", Type: protocol.Start}); err != nil {
		return err
	}
	for turn := 0; ; turn++ {
		mover := c.players[turn%seats]
		view, err := c.view(ctx, mover.Token)
		if err != nil || view.Phase == protocol.PhaseOver {
			c.last = view
			return err
		}
		if view.You == nil {
			return errors.New("a player got a spectator's view: does a proxy drop the Authorization header, or a cache ignore it?")
		}
		move, due := bot.Move(view, protocol.Easy, uint64(turn))
		if !due || view.You.Move != nil {
			continue
		}
		move.ID = fmt.Sprint("move-", turn)
		if err := c.command(ctx, mover, move); err != nil {
			return err
		}
	}
}

func (c *check) seeEnd(ctx context.Context) error {
	for _, s := range c.spectators {
		view, err := s.await(ctx, c.last.Version)
		if err != nil {
			return err
		}
		if view.Hash != c.last.Hash || view.You != nil {
			return fmt.Errorf("the %s's last view is not the public one of this game", s.transport)
		}
	}
	return nil
}

func (c *check) verifyRecord(ctx context.Context) error {
	record, err := c.site.send(ctx, "", http.MethodGet, "/v1/games/"+c.game+"/record", nil)
	if err == nil {
		_, err = verify.Record(record, verify.Kept{Hash: c.last.Hash, Commitment: c.commitment})
	}
	return err
}

func (c *check) erase(ctx context.Context) (failures error) {
	for _, p := range c.players {
		if err := c.eraseOne(ctx, p); err != nil {
			failures = errors.Join(failures, fmt.Errorf("player %s: %w", p.ID, err))
		}
	}
	return failures
}

// eraseOne waits for the token to die, as another gateway hears of an erasure a moment later.
func (c *check) eraseOne(ctx context.Context, p player) error {
	_, err := c.site.send(ctx, p.Token, http.MethodDelete, "/v1/me", nil)
	for err == nil {
		if _, err = c.site.send(ctx, p.Token, http.MethodGet, "/v1/me", nil); err == nil && !pause(ctx) {
			return errors.New("their token still works")
		}
	}
	if refused, ok := errors.AsType[*statusError](err); ok && refused.status == http.StatusUnauthorized {
		return nil
	}
	return err
}
