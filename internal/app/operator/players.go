package operator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"hellapagos/internal/app"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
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

// Run waits until the reactor has removed everything.
func (c *Erase) Run(ctx context.Context) error {
	return c.run(ctx, "erased", func(p *app.Process) error {
		err := p.Players.Erase(ctx, c.Player)
		if protocol.CodeOf(err) == protocol.Unavailable {
			return errors.New("the erasure is not confirmed; check that the coordinators and projectors are up, and run this again")
		}
		return err
	})
}

// Ban is the command that shuts a player out.
type Ban struct {
	OnPlayer
	Reason string `help:"Why. The player is told it, and it stands in the moderation log."`
	For    string `placeholder:"TIME" help:"How long, such as 90m, 24h or 7d. Without it, for good."`
}

// Run also takes the player from their tables.
func (c *Ban) Run(ctx context.Context) error {
	action := moderation.Action{Type: sanction.Ban, Reason: c.Reason}
	if c.For != "" {
		length, err := time.ParseDuration(c.For)
		if days, inDays := strings.CutSuffix(c.For, "d"); inDays {
			length, err = time.ParseDuration(days + "h")
			length = 24 * min(length, 100*365*time.Hour)
		}
		if err != nil || length < time.Second {
			return fmt.Errorf("--for takes a second or more, such as 90m, 24h or 7d, not %q", c.For)
		}
		action.Seconds = int64(length / time.Second)
	}
	return c.act(ctx, "banned", action)
}

func (c OnPlayer) act(ctx context.Context, done string, action moderation.Action) error {
	action.Player = c.Player
	return c.run(ctx, done, func(p *app.Process) error { return p.Reports.Act(ctx, "", action) })
}

// Unban is the command that lifts a ban.
type Unban struct{ OnPlayer }

// Run makes the player's tokens work again.
func (c *Unban) Run(ctx context.Context) error {
	return c.act(ctx, "unbanned", moderation.Action{Type: sanction.Unban})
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
