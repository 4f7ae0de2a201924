package history

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"hellapagos/internal/people/rating"
	"hellapagos/internal/pipeline/changes"
	"hellapagos/internal/pipeline/projection"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
)

const (
	resultsCheckpoint = "results"
	resultsAtOnce     = 10_000
)

// resume empties a cache that is not of this stream, as after a repair that cut the stream's tail.
func (h *History) resume(ctx context.Context) error {
	checkpoint, err := h.cache.Checkpoint(ctx, resultsCheckpoint)
	if err != nil || checkpoint.Seq == 0 {
		return err
	}
	key, err := results.KeyAt(ctx, h.conn, checkpoint.Seq)
	if err != nil {
		return err
	}
	if key.ID != checkpoint.Mark {
		return h.cache.Wipe(ctx)
	}
	h.reached.Store(checkpoint.Seq)
	return nil
}

func (h *History) followResults(ctx context.Context) error {
	follow := func(ctx context.Context, add func(results.Entry) error) error {
		return results.Follow(ctx, h.conn, h.reached.Load(), add)
	}
	return projection.InBatches(ctx, resultsAtOnce, follow, func(entries []results.Entry) error {
		b := batch{players: map[string]*player{}}
		if err := h.write(ctx, func(tx *projection.Tx) error { return b.record(tx, entries) }); err != nil {
			return err
		}
		if b.ratedNewcomer {
			h.names.ask()
		}
		h.reached.Store(entries[len(entries)-1].Seq)
		changes.Publish(h.conn, changes.Results)
		return nil
	})
}

// batch holds the players of one transaction, so that each is read and written once.
type batch struct {
	players       map[string]*player
	ratedNewcomer bool
}

type player struct {
	number           int64
	skill            rating.Skill
	games, wins      int
	unrated, changed bool
	// rankedAt is the rating that their row of the ranking has.
	rankedAt float64
}

func (b *batch) record(tx *projection.Tx, entries []results.Entry) error {
	for _, entry := range entries {
		// A lobby that never became a game has no rounds.
		if entry.Game != nil && entry.Game.Rounds > 0 {
			if err := b.addGame(tx, entry.Seq, *entry.Game); err != nil {
				return err
			}
		}
	}
	for id, p := range b.players {
		if err := p.store(tx, id); err != nil {
			return err
		}
	}
	last := entries[len(entries)-1]
	return tx.SetCheckpoint(resultsCheckpoint, projection.Checkpoint{Seq: last.Seq, Mark: last.Key.ID})
}

func (b *batch) addGame(tx *projection.Tx, seq uint64, result protocol.Result) error {
	before, won, winners := make([]rating.Skill, len(result.Seats)), make([]bool, len(result.Seats)), 0
	for i, seat := range result.Seats {
		won[i] = seat.Status == protocol.Boarded
		if won[i] {
			winners++
		}
		if !seat.Bot {
			if err := b.load(tx, seat.Player); err != nil {
				return err
			}
			before[i] = b.players[seat.Player].skill
		}
	}
	var after []rating.Skill
	if rating.IsRated(result) && !slices.ContainsFunc(result.Seats, func(seat protocol.SeatResult) bool { return b.players[seat.Player].unrated }) {
		after = rating.Rate(before, won)
	}
	for i, seat := range result.Seats {
		if seat.Bot {
			continue
		}
		p := b.players[seat.Player]
		var newRating, change *float64
		if after != nil {
			b.ratedNewcomer = b.ratedNewcomer || p.games == 0
			newRating, change = new(after[i].Rating()), new(after[i].Rating()-before[i].Rating())
			p.rate(after[i], won[i])
		}
		err := tx.Exec(`INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			seq, i, p.number, seat.Character, seat.Status, seat.Moves > 0 && result.RanToItsEnd(), newRating, change)
		if err != nil {
			return err
		}
	}
	origin, _ := json.Marshal(result.Origin)
	return tx.Exec(`INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		seq, result.Game, string(origin), result.Ending, result.EndedAt.UnixNano(), result.Rounds, len(result.Seats), winners, result.HadBots(), rating.IsRated(result))
}

func (b *batch) load(tx *projection.Tx, id string) error {
	if b.players[id] != nil {
		return nil
	}
	p := &player{skill: rating.Newcomer()}
	b.players[id] = p
	err := tx.Row(`SELECT number, mu, sigma, rating, games, wins, unrated FROM players WHERE id = ?`, id).
		Scan(&p.number, &p.skill.Mu, &p.skill.Sigma, &p.rankedAt, &p.games, &p.wins, &p.unrated)
	if errors.Is(err, sql.ErrNoRows) {
		return tx.Row(`INSERT INTO players (id, mu, sigma, rating) VALUES (?, ?, ?, ?) RETURNING number`,
			id, p.skill.Mu, p.skill.Sigma, p.skill.Rating()).Scan(&p.number)
	}
	return err
}

func (p *player) rate(after rating.Skill, won bool) {
	p.skill, p.changed = after, true
	p.games++
	if won {
		p.wins++
	}
}

func (p *player) store(tx *projection.Tx, id string) error {
	if !p.changed {
		return nil
	}
	return errors.Join(
		tx.Exec(`UPDATE players SET mu = ?, sigma = ?, rating = ?, games = ?, wins = ? WHERE number = ?`,
			p.skill.Mu, p.skill.Sigma, p.skill.Rating(), p.games, p.wins, p.number),
		tx.Exec(`UPDATE ranking SET rating = ? WHERE rating = ? AND id = ?`, p.skill.Rating(), p.rankedAt, id),
	)
}
