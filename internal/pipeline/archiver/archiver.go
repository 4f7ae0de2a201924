// Package archiver moves finished logs from their stream to the archive. It runs in each partition's projector.
//
// A move writes the file, reads it back, lists it in the catalog, and only then removes the records. A crash
// leaves the records in the stream, where the next pass finds them and takes the same steps again.
package archiver

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
)

const (
	// These rates leave a process time for play while it works through years of games.
	logsPerSecond    = 220
	recordsPerSecond = 30_000
	// syncWait outlasts the 2 minutes for which NATS may leave a line of the catalog unsynced, if it is set up so.
	syncWait      = 3 * time.Minute
	shortestPause = 250 * time.Millisecond
	longestPause  = time.Minute
	// noteLifetime is under the 5 s for which the check of a data folder lets a tombstone explain a missing file.
	noteLifetime   = 2 * time.Second
	catchUpTimeout = 10 * time.Second
)

// CatchUp waits until a reader of the stream has seen all of a log's records.
type CatchUp func(ctx context.Context, conn *bus.Conn, log decider.Key) error

// Archiver is shared by a projector's partitions.
type Archiver struct {
	archive *archive.Archive
	after   time.Duration

	listing, retiring, reading *rate.Limiter

	moved, failures prometheus.Counter
}

// New archives a log once its last record is older than after.
func New(files *archive.Archive, after time.Duration, registry prometheus.Registerer) *Archiver {
	counter := func(name, help string) prometheus.Counter {
		return promauto.With(registry).NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	return &Archiver{
		archive: files, after: after,
		listing: rate.NewLimiter(logsPerSecond, 1), retiring: rate.NewLimiter(logsPerSecond, 1), reading: rate.NewLimiter(recordsPerSecond, recordsPerWait),
		moved:    counter("hellapagos_archived_logs_total", "Logs that have moved to the archive."),
		failures: counter("hellapagos_archive_failures_total", "Passes of the archiver that left a log in its stream, to try again."),
	}
}

// Worker waits for the followers before it moves a log that they follow, which is any but a game's.
func (a *Archiver) Worker(followers ...CatchUp) projector.Worker {
	return func(ctx context.Context, partition *projector.Partition) error {
		w := &worker{Archiver: a, partition: partition, conn: partition.Bus, followers: followers, scanner: newScanner(partition, a.reading)}
		pause := min(max(a.after/10, shortestPause), longestPause)
		for {
			more, err := w.pass(ctx)
			err = errors.Join(err, w.retireListed(ctx))
			if _, notMoved := errors.AsType[*notMovedError](err); notMoved && ctx.Err() == nil {
				a.failures.Inc()
				partition.Telemetry.Log.Warn("a log is not archived yet, and will be tried again", "partition", partition.Number, "error", err)
			} else if err != nil {
				// An outage of NATS is reported by others.
				partition.Telemetry.Log.Debug("the archiver cannot read its stream", "partition", partition.Number, "error", err)
			}
			if ctx.Err() != nil || !more && !bus.Pause(ctx, pause) {
				return nil
			}
		}
	}
}

// notMovedError is a pass's failure with a log that is due.
type notMovedError struct{ error }

type worker struct {
	*Archiver
	partition *projector.Partition
	conn      *bus.Conn
	followers []CatchUp
	scanner   *scanner

	remembered bool
	// The stream's note was last written at notedAt, with notedSeq.
	notedAt  time.Time
	notedSeq uint64
	// blocked says that logs are due which the last pass could not move. No more are read until they have.
	blocked bool
	// listed are in the catalog, and still in the stream. The oldest is first.
	listed []listedLog
}

type listedLog struct {
	key decider.Key
	at  time.Time
}

// pass reads on in the stream, and lists the logs that are due. It says whether there is more to read at once.
func (w *worker) pass(ctx context.Context) (more bool, err error) {
	if err := w.remember(ctx); err != nil {
		return false, err
	}
	more = w.blocked
	if !w.blocked {
		if more, err = w.scanner.readOn(ctx, time.Now().Add(-w.after)); err != nil {
			return false, err
		}
	}
	due, err := w.scanner.due(ctx)
	if err != nil || len(due) == 0 {
		w.blocked = false
		return more && err == nil, err
	}
	w.blocked = true
	if paused, err := w.conn.IsArchivingPaused(ctx); paused {
		return false, err
	}
	// One log that cannot move, such as a tournament whose earlier file is damaged, holds up no other.
	var failure error
	for _, log := range due {
		err := w.list(ctx, log)
		if fault, is := errors.AsType[*decider.ArchiveError](err); is && fault.Fault == decider.OutOfReach || ctx.Err() != nil {
			return false, &notMovedError{err}
		}
		if err != nil {
			failure = &notMovedError{err}
			continue
		}
		w.scanner.forget(log)
		w.listed = append(w.listed, listedLog{log.key, time.Now()})
		if err := w.retireListed(ctx); err != nil {
			failure = err
		}
	}
	w.blocked = false
	return more, failure
}

// remember waits for a first record, as anything stored makes an installation count as used.
func (w *worker) remember(ctx context.Context) error {
	if w.remembered {
		return nil
	}
	extent, err := w.conn.Partition(w.partition.Number).Events.Extent(ctx)
	if err == nil && extent.LastSeq > 0 {
		err = w.archive.Remember(ctx)
		w.remembered = err == nil
	}
	return err
}

func (w *worker) list(ctx context.Context, log *candidate) error {
	if err := errors.Join(w.remember(ctx), w.listing.Wait(ctx), w.awaitFollowers(ctx, log.key)); err != nil {
		return err
	}
	archived, err := w.write(ctx, log)
	if err == nil && w.notedSeq < archived.LastSeq {
		err = w.note(ctx)
	}
	if err != nil {
		return err
	}
	return w.conn.AddToCatalog(ctx, archived)
}

func (w *worker) note(ctx context.Context) error {
	err := w.conn.Partition(w.partition.Number).NoteArchiving(ctx, w.scanner.seq)
	if err == nil {
		w.notedAt, w.notedSeq = time.Now(), w.scanner.seq
	}
	return err
}

// retireListed removes the records of the logs whose lines would now outlast a power cut.
func (w *worker) retireListed(ctx context.Context) error {
	for len(w.listed) > 0 && time.Since(w.listed[0].at) >= min(w.after, syncWait) {
		err := w.retiring.Wait(ctx)
		if err == nil && time.Since(w.notedAt) > noteLifetime {
			err = w.note(ctx)
		}
		if err == nil {
			err = w.conn.Retire(ctx, w.listed[0].key)
		}
		if err != nil {
			return &notMovedError{err}
		}
		w.listed = w.listed[1:]
		w.moved.Inc()
	}
	return nil
}

func (w *worker) awaitFollowers(ctx context.Context, key decider.Key) error {
	if key.Kind == decider.Game {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, catchUpTimeout)
	defer cancel()
	for _, catchUp := range w.followers {
		if err := catchUp(ctx, w.conn, key); err != nil {
			return err
		}
	}
	return nil
}

// write stores a log's file. A pruned log needs none: its tombstone becomes a line of the catalog.
func (w *worker) write(ctx context.Context, log *candidate) (bus.Archived, error) {
	records, err := w.scanner.records(ctx, log)
	if errors.Is(err, decider.ErrPruned) {
		return bus.Archived{Key: log.key, Partition: w.partition.Number, LastSeq: log.lastSeq}, nil
	}
	if err != nil {
		return bus.Archived{}, err
	}
	return w.archive.Write(ctx, records)
}
