package history

import (
	"context"
	"database/sql"
	"time"

	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const maxRatingPoints = 200

var statsQuery = rpc.Read[string, protocol.PlayerStats]{Name: "history-stats"}

func (h *History) stats(ctx context.Context, id string) (protocol.PlayerStats, error) {
	stats := protocol.PlayerStats{ByCharacter: map[protocol.Character]protocol.Tally{}}
	if _, err := h.nameOf(ctx, id); err != nil {
		return stats, err
	}
	err := h.cache.Each(ctx, func(row *sql.Rows) error {
		var character protocol.Character
		var hadBots bool
		var tally protocol.Tally
		err := row.Scan(&character, &hadBots, &tally.Games, &tally.Wins)
		if hadBots {
			stats.WithBots = stats.WithBots.Plus(tally)
		} else {
			stats.WithPeople = stats.WithPeople.Plus(tally)
		}
		if character != "" {
			stats.ByCharacter[character] = stats.ByCharacter[character].Plus(tally)
		}
		return err
	}, `SELECT character, had_bots, count(*), sum(status = ?) FROM `+seatsOfPlayer+` AND played GROUP BY 1, 2`, protocol.Boarded, id)
	stats.Tally = stats.WithBots.Plus(stats.WithPeople)
	if err == nil {
		stats.Ratings, err = h.ratingsOf(ctx, id)
	}
	return stats, err
}

func (h *History) ratingsOf(ctx context.Context, id string) ([]protocol.RatingPoint, error) {
	all := []protocol.RatingPoint{}
	err := h.cache.Each(ctx, func(row *sql.Rows) error {
		var endedAt int64
		var rating float64
		err := row.Scan(&endedAt, &rating)
		all = append(all, protocol.RatingPoint{At: time.Unix(0, endedAt).UTC(), Rating: rating})
		return err
	}, `SELECT ended_at, rating FROM `+seatsOfPlayer+` AND rating IS NOT NULL ORDER BY game`, id)
	if len(all) <= maxRatingPoints {
		return all, err
	}
	spaced := make([]protocol.RatingPoint, maxRatingPoints)
	for i := range spaced {
		spaced[i] = all[i*(len(all)-1)/(maxRatingPoints-1)]
	}
	return spaced, err
}
