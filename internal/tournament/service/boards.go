package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

const (
	// A field up to this size is counted afresh for every reader who finds it changed.
	smallField = 2000
	// A larger one is counted in the background at most every recountInterval, while readers get
	// the board before, unless that is older than maxBoardAge.
	recountInterval = time.Second
	maxBoardAge     = 5 * time.Second
	maxPinned       = 8
)

var errBoardGone = errors.New("the standings that an export began with are gone")

// boards are the standings that a tournament has ready.
type boards struct {
	latest    *standings.Board
	countedAt time.Time
	pinned    []*standings.Board
}

// ViewRanked is a View with the standings, which in a large field may be a little older than the state.
func (t *Tournament) ViewRanked(minVersion int, look func(*rules.State, *standings.Board)) {
	for seen := false; !seen; {
		board := t.latestBoard(minVersion)
		t.View(func(state *rules.State) {
			seen = board.Status == state.Status
			if seen {
				look(state, board)
			}
		})
	}
}

// board gives the standings that a question asks for.
func (t *Tournament) board(q Question) (*standings.Board, error) {
	var board *standings.Board
	if q.Pinned == 0 {
		board = t.latestBoard(q.MinVersion)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	pinned := t.boards.pinned
	if q.Pinned != 0 {
		at := slices.IndexFunc(pinned, func(board *standings.Board) bool { return board.Version == q.Pinned })
		if at < 0 {
			return nil, errBoardGone
		}
		return pinned[at], nil
	}
	if q.Pin && !slices.Contains(pinned, board) {
		t.boards.pinned = append(slices.Clone(pinned[max(0, len(pinned)+1-maxPinned):]), board)
	}
	return board, nil
}

// latestBoard counts a board unless the one before will do.
func (t *Tournament) latestBoard(minVersion int) *standings.Board {
	if recent := t.recentBoard(minVersion); recent != nil {
		return recent
	}
	t.counting.Lock()
	defer t.counting.Unlock()
	return t.count(time.Now())
}

// recentBoard gives a large field's latest board if that is recent enough, and has the next one counted when it is due.
func (t *Tournament) recentBoard(minVersion int) (recent *standings.Board) {
	t.View(func(state *rules.State) {
		latest, age := t.boards.latest, time.Since(t.boards.countedAt)
		if latest == nil || len(latest.Lines) <= smallField || latest.Version < minVersion ||
			age > maxBoardAge || latest.Status != state.Status || (state.Ended() && latest.Version != t.fold.Version) {
			return
		}
		recent = latest
		if age >= recountInterval && t.counting.TryLock() {
			go t.recount()
		}
	})
	return recent
}

// recount is handed the counting lock. If it fails, the board grows old and a reader meets the error.
func (t *Tournament) recount() {
	defer t.counting.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), maxBoardAge)
	defer cancel()
	began := time.Now()
	if t.catchUp(ctx, began) == nil && t.readNames(ctx) == nil {
		t.count(began)
	}
}

// count needs the counting lock. It sorts with no other, so the partition waits only for the sums.
func (t *Tournament) count(asOf time.Time) (board *standings.Board) {
	changed := false
	t.View(func(state *rules.State) {
		board = t.boards.latest
		changed = board == nil || board.Version != t.fold.Version
		if changed {
			board = standings.Count(state, t.fold.Version)
		}
	})
	if changed {
		board.Rank()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.boards.latest, t.boards.countedAt = board, asOf
	return board
}
