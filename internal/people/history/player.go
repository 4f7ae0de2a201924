package history

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"hellapagos/internal/people/rating"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// recentGames is how many of a player's rated games their page lists.
const recentGames = 10

// seatsOfPlayer takes a player's ID.
const seatsOfPlayer = `seats JOIN games ON seq = game WHERE player = (SELECT number FROM players WHERE id = ?)`

var (
	pageQuery   = rpc.Read[string, protocol.PlayerPage]{Name: "history-player"}
	playedQuery = rpc.Read[string, int]{Name: "history-played"}
)

// PageOf is a player's rating and recent rated games.
func PageOf(ctx context.Context, conn *bus.Conn, player string) (protocol.PlayerPage, error) {
	return pageQuery.Ask(ctx, conn, player)
}

// Played is how many games a player has played to their end, rated or not.
func Played(ctx context.Context, conn *bus.Conn, player string) (int, error) {
	return playedQuery.Ask(ctx, conn, player)
}

func (h *History) played(ctx context.Context, id string) (count int, err error) {
	err = h.cache.Reader.QueryRowContext(ctx, `SELECT count(*) FROM `+seatsOfPlayer+` AND played`, id).Scan(&count)
	return count, err
}

func (h *History) page(ctx context.Context, id string) (protocol.PlayerPage, error) {
	line, err := h.lineOf(ctx, id)
	page := protocol.PlayerPage{RatedPlayer: line, Recent: []protocol.RatedGame{}}
	if err != nil || line.Games == 0 {
		return page, err
	}
	err = h.cache.Each(ctx, func(row *sql.Rows) error {
		var game protocol.RatedGame
		var endedAt int64
		err := row.Scan(&game.Game, &game.Tournament, &endedAt, &game.Ending, &game.Seats, &game.Winners, &game.Won, &game.Change)
		game.EndedAt = time.Unix(0, endedAt).UTC()
		page.Recent = append(page.Recent, game)
		return err
	}, `SELECT id, ifnull(origin ->> 'tournament', ''), ended_at, ending, seats, winners, status = ?, change
		FROM `+seatsOfPlayer+` AND rating IS NOT NULL ORDER BY game DESC LIMIT ?`, protocol.Boarded, id, recentGames)
	return page, err
}

// nameOf refuses a player who has neither an account nor a rating.
func (h *History) nameOf(ctx context.Context, id string) (string, error) {
	if !ids.Valid(id) {
		return "", errNoPlayer
	}
	profiles, err := h.people.Profiles(ctx, []string{id})
	if err != nil || profiles[id].Name != "" {
		return profiles[id].Public(), err
	}
	var rated bool
	err = h.cache.Reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM players WHERE id = ? AND games > 0)`, id).Scan(&rated)
	if err == nil && !rated {
		return "", errNoPlayer
	}
	return "", err
}

func (h *History) lineOf(ctx context.Context, id string) (protocol.RatedPlayer, error) {
	name, err := h.nameOf(ctx, id)
	if err != nil {
		return protocol.RatedPlayer{}, err
	}
	start := rating.Newcomer()
	line := protocol.RatedPlayer{ID: id, Name: name, Program: protocol.IsProgram(id), Mu: start.Mu, Sigma: start.Sigma, Rating: start.Rating()}
	err = h.cache.Reader.QueryRowContext(ctx, `SELECT mu, sigma, own.rating, games, wins, iif(ranking.id IS NULL, 0, 1 +
			(SELECT count(*) FROM ranking WHERE rating > own.rating) + (SELECT count(*) FROM ranking WHERE rating = own.rating AND id < own.id))
		FROM players AS own LEFT JOIN ranking USING (rating, id) WHERE own.id = ?`, id).
		Scan(&line.Mu, &line.Sigma, &line.Rating, &line.Games, &line.Wins, &line.Rank)
	if errors.Is(err, sql.ErrNoRows) {
		return line, nil
	}
	return line, err
}
