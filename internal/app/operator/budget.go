package operator

import (
	"context"
	"fmt"
	"net/netip"

	"github.com/dustin/go-humanize"

	"hellapagos/internal/app"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/gateway"
)

// Budget is the command that raises someone's storage budget.
type Budget struct {
	Who  string          `arg:"" help:"A player's ID, or an IP address of a network."`
	Size standalone.Size `arg:"" optional:"" help:"Such as 5GB. Without it, they have the usual share again."`
	Installation
}

// Run takes effect within a second.
func (c *Budget) Run(ctx context.Context, console Console) error {
	return using(ctx, c.Open, func(p *app.Process) error {
		name := c.Who
		if address, err := netip.ParseAddr(c.Who); err == nil {
			name = gateway.NetworkOf(address.Unmap())
		} else if _, err := p.Players.Existing(ctx, c.Who); err != nil {
			return fmt.Errorf("give a player's ID or one IP address: %w", err)
		}
		if err := budget.Raise(ctx, p.Bus, name, int64(c.Size)); err != nil {
			return err
		}
		if c.Size == 0 {
			console.say("%s has the usual budget.", name)
		} else {
			console.say("%s has a budget of at least %s.", name, humanize.Bytes(uint64(c.Size)))
		}
		return nil
	})
}
