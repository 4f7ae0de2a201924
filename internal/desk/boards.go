package desk

import (
	"errors"
	"slices"
	"time"

	"hellapagos/internal/standings"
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

// boards are the standings that a book has ready.
type boards struct {
	latest    *standings.Board
	countedAt time.Time
	counting  bool
	earlier   *standings.Board
	pinned    []*standings.Board
}

// board gives the standings that a question asks for.
func (b *book) board(q Question) (*standings.Board, error) {
	switch {
	case q.Pinned != 0:
		at := slices.IndexFunc(b.boards.pinned, func(board *standings.Board) bool { return board.Version == q.Pinned })
		if at < 0 {
			return nil, errBoardGone
		}
		return b.boards.pinned[at], nil
	case !q.At.IsZero():
		if earlier := b.boards.earlier; earlier == nil || !earlier.By.Equal(q.At) || earlier.Version != b.fold.Version {
			b.boards.earlier = standings.Count(b.state, b.fold.Version, q.At)
			b.boards.earlier.Rank()
		}
		return b.boards.earlier, nil
	}
	board := b.latestBoard(q.MinVersion)
	if pinned := b.boards.pinned; q.Pin && !slices.Contains(pinned, board) {
		b.boards.pinned = append(slices.Clone(pinned[max(0, len(pinned)+1-maxPinned):]), board)
	}
	return board, nil
}

func (b *book) latestBoard(minVersion int) *standings.Board {
	latest, age := b.boards.latest, time.Since(b.boards.countedAt)
	switch {
	case latest != nil && latest.Version == b.fold.Version:
		b.boards.countedAt = time.Now()
	case latest == nil || len(b.state.Entrants) <= smallField || latest.Version < minVersion ||
		b.state.Ended() || latest.Status != b.state.Status || age > maxBoardAge:
		b.boards.latest, b.boards.countedAt = standings.Count(b.state, b.fold.Version, time.Time{}), time.Now()
		b.boards.latest.Rank()
	case age >= recountInterval && !b.boards.counting:
		b.boards.counting = true
		go b.recount()
	}
	return b.boards.latest
}

// recount sorts without the lock.
func (b *book) recount() {
	b.mu.Lock()
	fold, began := b.fold, time.Now()
	board := standings.Count(b.state, fold.Version, time.Time{})
	b.mu.Unlock()
	board.Rank()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.boards.counting = false
	if b.fold == fold && (b.boards.latest == nil || b.boards.latest.Version < board.Version) {
		b.boards.latest, b.boards.countedAt = board, began
	}
}
