package operator

import (
	"context"
	"errors"
	"fmt"

	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
)

// Moderator is the commands that say who may use the moderators' page.
type Moderator struct {
	Add    AddModerator    `cmd:"" help:"Make a player a moderator."`
	Remove RemoveModerator `cmd:"" help:"Make a moderator an ordinary player."`
	List   ListModerators  `cmd:"" help:"Print each moderator's ID and name."`
}

// AddModerator is a command of Moderator.
type AddModerator struct{ OnPlayer }

// Run takes effect at the player's next request.
func (c *AddModerator) Run(ctx context.Context) error {
	return c.act(ctx, "added the moderator", moderation.Action{Type: sanction.AddModerator})
}

// RemoveModerator is a command of Moderator.
type RemoveModerator struct{ OnPlayer }

// Run takes effect at the player's next request.
func (c *RemoveModerator) Run(ctx context.Context) error {
	return c.act(ctx, "removed the moderator", moderation.Action{Type: sanction.RemoveModerator})
}

// ListModerators is a command of Moderator.
type ListModerators struct{ Installation }

// Run prints to standard output.
func (c *ListModerators) Run(ctx context.Context) error {
	p, err := c.OpenAnswering(ctx)
	if err != nil {
		return err
	}
	moderators, err := moderation.Moderators(ctx, p.Bus)
	profiles, unnamed := p.Players.Profiles(ctx, moderators)
	for _, id := range moderators {
		fmt.Println(id, profiles[id].Name)
	}
	return errors.Join(err, unnamed, p.Stop())
}
