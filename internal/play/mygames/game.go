// Package mygames lists the tables of one player: the live ones from the projectors' memory, and the
// finished ones from their history.
package mygames

import (
	"time"

	"hellapagos/internal/protocol"
)

// Game is one table of a player's.
type Game struct {
	ID     string           `json:"id"`
	Phase  protocol.Phase   `json:"phase"`
	Round  int              `json:"round"`
	Seats  int              `json:"seats" doc:"How many are taken"`
	Status protocol.Status  `json:"status" doc:"Of the caller's seat"`
	Origin *protocol.Origin `json:"origin,omitempty"`
	Ending protocol.Ending  `json:"ending,omitempty"`
	At     time.Time        `json:"at" doc:"When it ended or, if it is live, was created"`
}

// Page is some of a player's tables.
type Page struct {
	Games []Game `json:"games" doc:"The live ones first, then the finished ones, each newest first"`
	Next  string `json:"next,omitempty" doc:"The after of the next page, if there is one"`
}
