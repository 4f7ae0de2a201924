package history

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"math"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// Game is a finished game, for one of its players.
type Game struct {
	// Seq is its place among all results.
	Seq           int64
	ID            string
	Origin        *protocol.Origin
	Ending        protocol.Ending
	EndedAt       time.Time
	Rounds, Seats int
	Status        protocol.Status
	// Players are in the order of their seats, and leave out the service's bots. Only the rated have their names.
	Players []protocol.Person
}

// GamesQuestion asks for a player's games, newest first.
type GamesQuestion struct {
	Player string
	// Below is a game's Seq, or 0 for the newest.
	Below int64
	Limit int
}

var gamesQuery = rpc.Read[GamesQuestion, []Game]{Name: "history-games"}

// Games lists a player's finished games.
func Games(ctx context.Context, conn *bus.Conn, asked GamesQuestion) ([]Game, error) {
	return gamesQuery.Ask(ctx, conn, asked)
}

func (h *History) games(ctx context.Context, asked GamesQuestion) (games []Game, err error) {
	err = h.cache.Each(ctx, func(row *sql.Rows) error {
		var game Game
		var origin, players []byte
		var endedAt int64
		err := row.Scan(&game.Seq, &game.ID, &origin, &game.Ending, &endedAt, &game.Rounds, &game.Seats, &game.Status, &players)
		err = errors.Join(err, json.Unmarshal(origin, &game.Origin), json.Unmarshal(players, &game.Players))
		game.EndedAt = time.Unix(0, endedAt).UTC()
		games = append(games, game)
		return err
	}, `SELECT seq, id, origin, ending, ended_at, rounds, seats, status,
			(SELECT json_group_array(json_object('player', players.id, 'name', name) ORDER BY seat)
				FROM seats JOIN players ON players.number = player LEFT JOIN names USING (number) WHERE game = seq)
		FROM `+seatsOfPlayer+` AND game < ? ORDER BY game DESC LIMIT ?`,
		asked.Player, cmp.Or(asked.Below, math.MaxInt64), asked.Limit)
	return games, err
}
