package apptest

import (
	"fmt"
	"net/http"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/bot"
	"hellapagos/internal/protocol"
)

// Create makes a table, with the client as its host. settings may be nil.
func (c *Client) Create(settings any) string {
	c.site.T.Helper()
	var created struct{ ID string }
	c.Post("/v1/games", settings).Expect(http.StatusCreated).Into(&created)
	return created.ID
}

// Send posts a command to a table.
func (c *Client) Send(game string, command any) Response {
	return c.Post("/v1/games/"+game+"/commands", command)
}

// View is the client's view of a table.
func (c *Client) View(game string) protocol.View {
	c.site.T.Helper()
	var view protocol.View
	c.Get("/v1/games/" + game).OK().Into(&view)
	return view
}

// Await waits for a view that passes a check.
func (c *Client) Await(game string, passes func(protocol.View) bool) (view protocol.View) {
	c.site.T.Helper()
	Until(c.site.T, "the view passes its check", func() bool {
		view = c.View(game)
		return passes(view)
	})
	return view
}

// Lobby signs people up, and has them join a table that the first hosts.
func (s *Site) Lobby(people int, settings any) (game string, players []*Client) {
	s.T.Helper()
	for i := range people {
		players = append(players, s.SignUp(fmt.Sprintf("Castaway %c", 'A'+i)))
		if i == 0 {
			game = players[0].Create(settings)
		} else {
			players[i].Send(game, Object{"type": "join"}).OK()
		}
	}
	return game, players
}

// Game is a Lobby that has started. Its players are in the order of their seats.
func (s *Site) Game(people int, settings any) (game string, bySeat []*Client) {
	s.T.Helper()
	game, players := s.Lobby(people, settings)
	players[0].Send(game, Object{"type": "start"}).OK()
	for _, seat := range players[0].View(game).Seats {
		for _, player := range players {
			if player.ID == seat.Player {
				bySeat = append(bySeat, player)
			}
		}
	}
	return game, bySeat
}

// Move makes the move that a bot would, if the client has one to make, and gives the view before it.
func (c *Client) Move(game string) protocol.View {
	c.site.T.Helper()
	view := c.View(game)
	if view.You != nil && view.You.Legal != nil && view.You.Move == nil {
		command, _ := bot.Move(view, protocol.Normal, uint64(view.Version))
		reply := c.Send(game, command)
		require.Contains(c.site.T, []protocol.Code{"", protocol.StaleStep}, reply.Code(), "%s", reply.Body)
	}
	return view
}

// Finish has the players move until the game is over, and gives the last one's final view.
func (s *Site) Finish(game string, players ...*Client) (view protocol.View) {
	s.T.Helper()
	Until(s.T, "the game is over", func() bool {
		for _, player := range players {
			view = player.Move(game)
		}
		return view.Phase == protocol.PhaseOver
	})
	return view
}
