package account

import (
	"cmp"
	"context"

	"hellapagos/internal/people/names"
)

type renaming struct {
	Player string `json:"player"`
	Name   string `json:"name"`
}

func (p person) currentName() string { return cmp.Or(p.newName, p.Name) }

func (d *Directory) rename(ctx context.Context, asked renaming) (struct{}, error) {
	_, err := d.amend(ctx, asked.Player, func(standing *Standing) (err error) {
		standing.SealedName, err = d.Seal(ctx, asked.Player, asked.Name)
		return err
	})
	return struct{}{}, err
}

// FirstName is the name that a player signed up with, which is stored until they are erased.
func (d *Directory) FirstName(ctx context.Context, id string) (string, error) {
	found, err := d.person(ctx, id)
	return found.Name, err
}

// Rename changes a player's name wherever it is shown, past games included, and gives it as it is stored.
func (g *Gate) Rename(ctx context.Context, id, rawName string) (string, error) {
	name, err := names.Clean(rawName)
	if err != nil {
		return "", err
	}
	defer g.cache.drop(id)
	_, err = renameQuery.Ask(ctx, g.conn, renaming{id, name})
	return name, err
}
