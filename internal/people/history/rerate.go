package history

import (
	"cmp"
	"database/sql"
	"errors"
	"reflect"
	"slices"

	"hellapagos/internal/people/rating"
	"hellapagos/internal/pipeline/projection"
	"hellapagos/internal/protocol"
)

// ratedSeat is a seat of a rateable game, with its rating as it is stored.
type ratedSeat struct {
	game, seat, number int64
	player             string
	rankedAt           float64
	won, unrated       bool
	rating, change     *float64
}

// rerate works every rating out again, once a player's games are taken out or put back. Each later game of
// their opponents depends on them, and so on. Readers see the old ratings until it is done.
func rerate(tx *projection.Tx) error {
	players := map[string]*player{}
	var table, changed []ratedSeat
	err := tx.Each(func(row *sql.Rows) error {
		var s ratedSeat
		err := row.Scan(&s.game, &s.seat, &s.number, &s.player, &s.rankedAt, &s.won, &s.unrated, &s.rating, &s.change)
		if len(table) > 0 && table[0].game != s.game {
			table, changed = table[:0], append(changed, rateAgain(table, players)...)
		}
		table = append(table, s)
		return err
	}, `SELECT game, seat, player, players.id, players.rating, status = ?, unrated, seats.rating, change
		FROM seats CROSS JOIN games ON seq = game CROSS JOIN players ON number = player WHERE rateable ORDER BY game, seat`, protocol.Boarded)
	for _, s := range append(changed, rateAgain(table, players)...) {
		err = cmp.Or(err, tx.Exec(`UPDATE seats SET rating = ?, change = ? WHERE game = ? AND seat = ?`, s.rating, s.change, s.game, s.seat))
	}
	for id, p := range players {
		err = cmp.Or(err, p.store(tx, id))
	}
	// Whoever has no rated game left is as if they had never had one.
	return errors.Join(err,
		tx.Exec(`DELETE FROM ranking WHERE id IN (SELECT id FROM players WHERE games = 0 AND is_read)`),
		tx.Exec(`DELETE FROM names WHERE number IN (SELECT number FROM players WHERE games = 0 AND is_read)`),
		tx.Exec(`UPDATE players SET is_read = FALSE WHERE games = 0 AND is_read`),
	)
}

// rateAgain gives those of a game's seats whose rating is now another.
func rateAgain(table []ratedSeat, players map[string]*player) (changed []ratedSeat) {
	before, won := make([]rating.Skill, len(table)), make([]bool, len(table))
	for i, s := range table {
		if players[s.player] == nil {
			players[s.player] = &player{number: s.number, skill: rating.Newcomer(), rankedAt: s.rankedAt, changed: true}
		}
		before[i], won[i] = players[s.player].skill, s.won
	}
	var after []rating.Skill
	if len(table) > 0 && !slices.ContainsFunc(table, func(s ratedSeat) bool { return s.unrated }) {
		after = rating.Rate(before, won)
	}
	for i, stored := range table {
		s := stored
		s.rating, s.change = nil, nil
		if after != nil {
			s.rating, s.change = new(after[i].Rating()), new(after[i].Rating()-before[i].Rating())
			players[s.player].rate(after[i], s.won)
		}
		if !reflect.DeepEqual(s, stored) {
			changed = append(changed, s)
		}
	}
	return changed
}
