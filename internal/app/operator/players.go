package operator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"hellapagos/internal/app"
	"hellapagos/internal/people/account"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/play/tables"
	"hellapagos/internal/protocol"
)

// OnPlayer is the arguments of an operator's command about one player.
type OnPlayer struct {
	Player string `arg:"" help:"The player's ID, as views, chat and reports show it."`
	Installation
}

func (c OnPlayer) run(ctx context.Context, done string, act func(*app.Process) error) error {
	p, err := c.OpenAnswering(ctx)
	if err != nil {
		return err
	}
	if err = act(p); err == nil {
		fmt.Println(done, c.Player)
	}
	return errors.Join(err, p.Stop())
}

// Erase is the command that does what DELETE /v1/me does.
type Erase struct{ OnPlayer }

// Run leaves the work to a projector, which knows every feature's steps.
func (c *Erase) Run(ctx context.Context) error {
	return c.run(ctx, "erased", func(p *app.Process) error {
		err := account.Erase(ctx, p.Bus, c.Player)
		if protocol.CodeOf(err) == protocol.Unavailable {
			return errors.New("the erasure is not confirmed; check that the projectors are up, and run this again")
		}
		return err
	})
}

// Ban is the command that shuts a player out.
type Ban struct{ OnPlayer }

// Run also takes the player from their tables.
func (c *Ban) Run(ctx context.Context) error {
	return c.run(ctx, "banned", func(p *app.Process) error {
		if err := p.Players.SetBanned(ctx, c.Player, true); err != nil {
			return err
		}
		if err := tables.Withdraw(ctx, p.Bus, c.Player); err != nil {
			return fmt.Errorf("the player is banned, but may still hold a seat; run this again: %w", err)
		}
		return nil
	})
}

// Unban is the command that lifts a ban.
type Unban struct{ OnPlayer }

// Run makes the player's tokens work again.
func (c *Unban) Run(ctx context.Context) error {
	return c.run(ctx, "unbanned", func(p *app.Process) error { return p.Players.SetBanned(ctx, c.Player, false) })
}

// Reports is the command that prints players' reports.
type Reports struct {
	About      string `placeholder:"PLAYER" help:"Only the reports about this player."`
	Game       string `placeholder:"ID" help:"Only the reports from this table."`
	Tournament string `placeholder:"ID" help:"Only the reports from this tournament."`
	JSON       bool   `name:"json" help:"Print one line of JSON for each."`
	Installation
}

// Run prints to standard output.
func (c *Reports) Run(ctx context.Context) error { return c.Print(ctx, os.Stdout) }

// Print writes the reports, newest first.
func (c *Reports) Print(ctx context.Context, w io.Writer) error {
	p, err := c.Open(ctx)
	if err != nil {
		return err
	}
	scope := moderation.Scope{Tournament: c.Tournament, Game: c.Game, About: c.About}
	return errors.Join(p.Reports.Print(ctx, w, scope, c.JSON), p.Stop())
}
