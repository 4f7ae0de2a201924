package history

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"
	"strings"
	"sync"

	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/projection"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// window is the Limit ranks that follow rank After, among those whose name matches Search.
type window struct {
	After, Limit int
	Search       string `json:",omitempty"`
}

var leaderboardQuery = rpc.Read[window, protocol.Leaderboard]{Name: "history-leaderboard"}

// place is a player's number, at their rank.
type place struct{ number, rank int }

func (h *History) leaderboard(ctx context.Context, asked window) (protocol.Leaderboard, error) {
	find := h.placesAfter
	if asked.Search != "" {
		find = h.search
	}
	places, total, err := find(ctx, asked)
	if err != nil {
		return protocol.Leaderboard{}, err
	}
	board := protocol.Leaderboard{Total: total}
	if len(places) > asked.Limit {
		places, board.Next = places[:asked.Limit], strconv.Itoa(places[asked.Limit-1].rank)
	}
	board.Players, err = h.linesAt(ctx, places)
	return board, err
}

// placesAfter gives a window's places, and one more if any follows, with how many there are in all.
func (h *History) placesAfter(ctx context.Context, asked window) (places []place, total int, err error) {
	err = h.cache.Each(ctx, func(row *sql.Rows) error {
		places = append(places, place{rank: asked.After + len(places) + 1})
		return row.Scan(&places[len(places)-1].number)
	}, `SELECT CAST(line AS INTEGER) FROM ranking ORDER BY rating DESC, id LIMIT ? OFFSET ?`, asked.Limit+1, asked.After)
	if err == nil {
		err = h.cache.Reader.QueryRowContext(ctx, `SELECT count(*) FROM ranking`).Scan(&total)
	}
	return places, total, err
}

// rankingText is every line of the ranking in order, as one text. It is kept from one write to the next.
type rankingText struct {
	mu    sync.Mutex
	lines string
}

func (h *History) rankingLines(ctx context.Context) (_ string, err error) {
	h.ranking.mu.Lock()
	defer h.ranking.mu.Unlock()
	if h.ranking.lines == "" {
		// The table is read in its key's order, and one text many times faster than a row for each.
		err = h.cache.Reader.QueryRowContext(ctx, `SELECT ifnull(group_concat(line, char(10)), '') FROM ranking`).Scan(&h.ranking.lines)
	}
	return h.ranking.lines, err
}

// write is the one way to change the cache, so that no text outlasts the rows that it was made of.
func (h *History) write(ctx context.Context, change func(*projection.Tx) error) error {
	err := h.cache.Write(ctx, change)
	h.ranking.mu.Lock()
	defer h.ranking.mu.Unlock()
	h.ranking.lines = ""
	return err
}

// search is placesAfter among the names that match. A rank and a total need every name, in order.
func (h *History) search(ctx context.Context, asked window) (places []place, total int, err error) {
	lines, err := h.rankingLines(ctx)
	sought, rank := names.NewSearch(asked.Search), 0
	for line := range strings.SplitSeq(lines, "\n") {
		rank++
		digits, name, _ := strings.Cut(line, " ")
		if name == "" || !sought.Matches(name) {
			continue
		}
		total++
		if rank > asked.After && len(places) <= asked.Limit {
			number, _ := strconv.Atoi(digits)
			places = append(places, place{number, rank})
		}
	}
	return places, total, err
}

func (h *History) linesAt(ctx context.Context, places []place) ([]protocol.RatedPlayer, error) {
	numbers := make([]int, len(places))
	for i, place := range places {
		numbers[i] = place.number
	}
	lines := []protocol.RatedPlayer{}
	err := h.cache.Each(ctx, func(row *sql.Rows) error {
		line := protocol.RatedPlayer{Rank: places[len(lines)].rank}
		err := row.Scan(&line.ID, &line.Name, &line.Mu, &line.Sigma, &line.Rating, &line.Games, &line.Wins)
		lines = append(lines, line)
		return err
	}, `SELECT players.id, ifnull(name, ''), mu, sigma, rating, games, wins
		FROM json_each(?) JOIN players ON players.number = value LEFT JOIN names USING (number) ORDER BY key`, jsonList(numbers))
	return lines, err
}

// jsonList is how a query takes a list, for json_each.
func jsonList[Item any](items []Item) string {
	list, _ := json.Marshal(items)
	return string(list)
}
