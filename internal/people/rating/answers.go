package rating

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// A leaderboard of more than largeBoard players is sorted at most once in each resortPause.
const (
	largeBoard  = 5000
	resortPause = 2 * time.Second
)

// window is the Limit ranks that follow rank After, among those whose name matches Search.
type window struct {
	After, Limit int
	Search       string `json:",omitempty"`
}

var (
	playerQuery      = rpc.Read[string, protocol.PlayerPage]{Name: "rating-player"}
	playedQuery      = rpc.Read[string, int]{Name: "rating-played"}
	leaderboardQuery = rpc.Read[window, protocol.Leaderboard]{Name: "rating-leaderboard"}
)

// Played is how many games a player has played to their end, rated or not.
func Played(ctx context.Context, conn *bus.Conn, player string) (int, error) {
	return playedQuery.AskOwner(ctx, conn, lease.SingletonPartition, player)
}

func (r *Ratings) played(_ context.Context, player string) (int, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.careers.Played[player], nil
}

// inOrder leaves out the banned.
func (r *Ratings) inOrder(ctx context.Context) ([]tally, error) {
	r.sorting.Lock()
	defer r.sorting.Unlock()
	changed, err := r.bans.recheck(ctx, r.people)
	if changed {
		r.ranked, r.ranking = -1, nil
	}
	if err != nil {
		return nil, err
	}
	r.mu.RLock()
	if r.ranked == r.careers.Rated || len(r.ranking) > largeBoard && time.Since(r.rankedAt) < resortPause {
		r.mu.RUnlock()
		return r.ranking, nil
	}
	r.ranking, r.ranked = r.careers.tallies(), r.careers.Rated
	r.mu.RUnlock()
	r.ranking = slices.DeleteFunc(r.ranking, func(t tally) bool { return r.bans.banned[t.Player] })
	slices.SortFunc(r.ranking, byRank)
	r.rankedAt = time.Now()
	return r.ranking, nil
}

func (r *Ratings) leaderboard(ctx context.Context, asked window) (protocol.Leaderboard, error) {
	ranking, err := r.inOrder(ctx)
	if err != nil {
		return protocol.Leaderboard{}, err
	}
	places, total, err := r.placesIn(ctx, ranking, asked)
	if err != nil {
		return protocol.Leaderboard{}, err
	}
	board := protocol.Leaderboard{Total: total, Players: []protocol.RatedPlayer{}}
	if len(places) > asked.Limit {
		places, board.Next = places[:asked.Limit], strconv.Itoa(places[asked.Limit-1]+1)
	}
	players := make([]string, len(places))
	for i, place := range places {
		players[i] = ranking[place].Player
	}
	names, err := r.people.Names(ctx, players)
	for _, place := range places {
		board.Players = append(board.Players, ranking[place].line(place+1, names[ranking[place].Player]))
	}
	return board, err
}

// placesIn gives a window's places in the ranking, and at least one more if any follows, with how many match in all.
func (r *Ratings) placesIn(ctx context.Context, ranking []tally, asked window) (places []int, total int, err error) {
	if asked.Search == "" {
		for place := max(asked.After, 0); place < len(ranking) && len(places) <= asked.Limit; place++ {
			places = append(places, place)
		}
		return places, len(ranking), nil
	}
	places, err = r.names.find(ctx, r.people, ranking, asked.Search)
	from, _ := slices.BinarySearch(places, asked.After)
	return places[from:], len(places), err
}

func (r *Ratings) playerPage(ctx context.Context, id string) (protocol.PlayerPage, error) {
	found, unread := r.people.Account(ctx, id)
	ranking, unranked := r.inOrder(ctx)
	name, unnamed := r.people.Name(ctx, id)
	if err := errors.Join(unread, unranked, unnamed); err != nil {
		return protocol.PlayerPage{}, err
	}
	own, rank := r.careerOf(id), 0
	if own.Tally.Games > 0 && !found.IsBanned() {
		above, _ := slices.BinarySearchFunc(ranking, own.Tally, byRank)
		rank = above + 1
	} else if found.ID == "" {
		return protocol.PlayerPage{}, errNoPlayer
	}
	page := protocol.PlayerPage{RatedPlayer: own.Tally.line(rank, name), Recent: []protocol.RatedGame{}}
	for _, step := range slices.Backward(own.Recent) {
		result, err := r.conn.GameResultAt(ctx, step.Seq)
		if err != nil {
			return protocol.PlayerPage{}, err
		}
		page.Recent = append(page.Recent, partIn(result, id, step.Change))
	}
	return page, nil
}

func (r *Ratings) careerOf(id string) career {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if c := r.careers.Players[id]; c != nil {
		return career{Tally: c.Tally, Recent: slices.Clone(c.Recent)}
	}
	return career{Tally: tally{Player: id, Skill: Newcomer()}}
}

func partIn(result protocol.Result, player string, change float64) protocol.RatedGame {
	game := protocol.RatedGame{
		Game: result.Game, Tournament: result.Origin.Tournament, EndedAt: result.EndedAt,
		Ending: result.Ending, Seats: len(result.Seats), Change: change,
	}
	for _, seat := range result.Seats {
		if seat.Status == protocol.Boarded {
			game.Winners++
			game.Won = game.Won || seat.Player == player
		}
	}
	return game
}
