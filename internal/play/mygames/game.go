// Package mygames lists the tables of one player: the live ones from the projectors' memory, and the
// finished ones from their history.
package mygames

import (
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

// Game is one table of a player's.
type Game struct {
	ID        string            `json:"id"`
	Phase     protocol.Phase    `json:"phase"`
	Round     int               `json:"round"`
	Seats     int               `json:"seats" doc:"How many are taken"`
	Status    protocol.Status   `json:"status" doc:"Of the caller's seat"`
	Origin    *protocol.Origin  `json:"origin,omitempty"`
	Ending    protocol.Ending   `json:"ending,omitempty"`
	At        time.Time         `json:"at" doc:"When it ended or, if it is live, was created"`
	YourMove  bool              `json:"your_move" doc:"The open phase waits for the caller"`
	Deadline  time.Time         `json:"deadline,omitzero" doc:"Of the open phase; absent while no clock runs"`
	Opponents []protocol.Person `json:"opponents,omitempty" doc:"The other players, in the order of their seats, with the names that the table shows"`
	Bots      int               `json:"bots,omitempty" doc:"How many seats the service's bots have"`
}

// seat takes everyone at the table but the service's bots.
func (g *Game) seat(players []protocol.Person, caller string) {
	g.Bots = g.Seats - len(players)
	g.Opponents = slices.DeleteFunc(players, func(player protocol.Person) bool { return player.Player == caller })
}

// Page is some of a player's tables.
type Page struct {
	Games []Game `json:"games" doc:"The live ones first, then the finished ones, each newest first"`
	Next  string `json:"next,omitempty" doc:"The after of the next page, if there is one"`
}
