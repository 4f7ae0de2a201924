package service

import (
	"context"
	"errors"
	"slices"
	"time"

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

// boards are the standings that a book has ready.
type boards struct {
	latest    *standings.Board
	countedAt time.Time
	pinned    []*standings.Board
}

// board gives the standings that a question asks for.
func (b *book) board(q Question) (*standings.Board, error) {
	if q.Pinned != 0 {
		at := slices.IndexFunc(b.boards.pinned, func(board *standings.Board) bool { return board.Version == q.Pinned })
		if at < 0 {
			return nil, errBoardGone
		}
		return b.boards.pinned[at], nil
	}
	board := b.latestBoard(q.MinVersion)
	if pinned := b.boards.pinned; q.Pin && !slices.Contains(pinned, board) {
		b.boards.pinned = append(slices.Clone(pinned[max(0, len(pinned)+1-maxPinned):]), board)
	}
	return board, nil
}

// latestBoard counts a board unless the one before will do.
func (b *book) latestBoard(minVersion int) *standings.Board {
	board := b.boards.latest
	if board == nil || board.Version != b.fold.Version {
		if recent := b.recentBoard(minVersion); recent != nil {
			return recent
		}
		board = standings.Count(b.state, b.fold.Version)
		board.Rank()
	}
	b.offer(board, b.checked)
	return board
}

// recentBoard gives a large field's latest board if that is recent enough, and has the next one
// counted when it is due. It needs only one of the book's locks.
func (b *book) recentBoard(minVersion int) *standings.Board {
	latest, age := b.boards.latest, time.Since(b.boards.countedAt)
	if latest == nil || len(latest.Lines) <= smallField || latest.Version < minVersion ||
		age > maxBoardAge || latest.Status != b.state.Status || (b.state.Ended() && latest.Version != b.fold.Version) {
		return nil
	}
	if age >= recountInterval && b.recounting.CompareAndSwap(false, true) {
		go b.recount()
	}
	return latest
}

// recount sorts without a lock. If it fails, the board grows old and a reader meets the error.
func (b *book) recount() {
	defer b.recounting.Store(false)
	ctx, cancel := context.WithTimeout(context.Background(), maxBoardAge)
	defer cancel()
	began := time.Now()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.catchUp(ctx, began) != nil {
		return
	}
	fold, board := b.fold, b.boards.latest
	if board == nil || board.Version != fold.Version {
		board = standings.Count(b.state, fold.Version)
		b.mu.Unlock()
		board.Rank()
		b.mu.Lock()
	}
	if b.fold == fold {
		b.offer(board, began)
	}
}

// offer makes a board the latest, unless a newer one is.
func (b *book) offer(board *standings.Board, countedAt time.Time) {
	if latest := b.boards.latest; latest == nil || latest.Version <= board.Version {
		b.change(func() { b.boards.latest, b.boards.countedAt = board, countedAt })
	}
}
