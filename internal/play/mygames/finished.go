package mygames

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const (
	// snapshotName changes with the index's layout, so that old snapshots go unread.
	snapshotName = "finished-games-1"
	// A snapshot is due after this many results, or one for each player if that is more.
	minUnsavedResults = 1000
	catchUpPause      = 10 * time.Millisecond
)

type finishedQuestion struct {
	Player string `json:"player"`
	// Below is a sequence of the results stream, or 0 for the newest.
	Below uint64 `json:"below"`
	Limit int    `json:"limit"`
}

type finishedAnswer struct {
	Games []Game `json:"games"`
	// Below is what to ask with for more, if More says that there is.
	Below uint64 `json:"below"`
	More  bool   `json:"more"`
}

var finishedQuery = rpc.Read[finishedQuestion, finishedAnswer]{Name: "finished-games"}

// index holds, for each person, where the results of their games are in the stream.
type index struct {
	// Seq and Game name the last result that it has.
	Seq     uint64
	Game    string
	Results map[string][]uint64
}

type finished struct {
	conn *bus.Conn
	log  *slog.Logger

	mu    sync.RWMutex
	index index
}

// IndexFinished follows the results until ctx ends, and answers once it has caught up. It is a lease.Singleton.
func IndexFinished(ctx context.Context, conn *bus.Conn, log *slog.Logger) error {
	f := &finished{conn: conn, log: log}
	if err := f.load(ctx); err != nil {
		return err
	}
	service := rpc.Service{finishedQuery.By(f.gamesOf)}
	unsaved := 0
	return conn.ServeFromResults(ctx, service, f.index.Seq, func(seq uint64, result protocol.Result) error {
		f.add(seq, result)
		unsaved++
		if unsaved >= max(minUnsavedResults, len(f.index.Results)) {
			unsaved = 0
			f.save(ctx)
		}
		return nil
	})
}

// add leaves out a lobby that never became a game.
func (f *finished) add(seq uint64, result protocol.Result) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.index.Seq, f.index.Game = seq, result.Game
	for _, seat := range result.Seats {
		if !seat.Bot && result.Rounds > 0 {
			f.index.Results[seat.Player] = append(f.index.Results[seat.Player], seq)
		}
	}
}

// save needs no lock: it runs on the goroutine that writes the index.
func (f *finished) save(ctx context.Context) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(f.index)
	if err == nil {
		err = f.conn.SaveSnapshot(ctx, snapshotName, data.Bytes())
	}
	if err != nil && ctx.Err() == nil {
		f.log.Warn("the index of finished games was not saved", "error", err)
	}
}

// load takes the snapshot, if there is one that matches the stream.
func (f *finished) load(ctx context.Context) error {
	f.index = index{Results: map[string][]uint64{}}
	saved := index{Results: map[string][]uint64{}}
	data, err := f.conn.LoadSnapshot(ctx, snapshotName)
	if err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&saved) == nil {
		var last protocol.Result
		last, err = f.conn.GameResultAt(ctx, saved.Seq)
		if err == nil && last.Game == saved.Game {
			f.index = saved
		}
	}
	if errors.Is(err, bus.ErrNotFound) {
		return nil
	}
	return err
}

// catchUp waits a moment for the results that are stored, so that a game which has just ended is listed.
func (f *finished) catchUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	last, err := f.conn.Results().Last(ctx, "result.game.*")
	for err == nil && f.reached() < last.Seq {
		if !bus.Pause(ctx, catchUpPause) {
			return
		}
	}
}

func (f *finished) reached() uint64 {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.index.Seq
}

func (f *finished) gamesOf(ctx context.Context, asked finishedQuestion) (finishedAnswer, error) {
	f.catchUp(ctx)
	f.mu.RLock()
	seqs := f.index.Results[asked.Player]
	f.mu.RUnlock()
	if asked.Below > 0 {
		end, _ := slices.BinarySearch(seqs, asked.Below)
		seqs = seqs[:end]
	}
	answer := finishedAnswer{Below: asked.Below, More: len(seqs) > asked.Limit}
	for _, seq := range slices.Backward(seqs[max(len(seqs)-asked.Limit, 0):]) {
		answer.Below = seq
		switch result, err := f.conn.GameResultAt(ctx, seq); {
		case errors.Is(err, bus.ErrNotFound):
		case err != nil:
			return answer, err
		default:
			answer.Games = append(answer.Games, gameOf(result, asked.Player))
		}
	}
	return answer, nil
}

func gameOf(result protocol.Result, player string) Game {
	game := Game{
		ID: result.Game, Phase: protocol.PhaseOver, Round: result.Rounds, Seats: len(result.Seats),
		Origin: result.Origin, Ending: result.Ending, At: result.EndedAt,
	}
	for _, seat := range result.Seats {
		if seat.Player == player {
			game.Status = seat.Status
		}
	}
	return game
}
