package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"hellapagos/internal/pipeline/decider"
)

// Archive holds the files that the catalog lists. Its errors are each a *decider.ArchiveError.
type Archive interface {
	Read(context.Context, Archived) ([]decider.Stored, error)
	// Delete takes a missing file for deleted.
	Delete(context.Context, Archived) error
}

// UseArchive is called before any log is read. A gateway's connection has none.
func (c *Conn) UseArchive(archive Archive) { c.archive = archive }

type noArchive struct{}

func (noArchive) Read(ctx context.Context, log Archived) ([]decider.Stored, error) {
	return nil, noArchive{}.Delete(ctx, log)
}

func (noArchive) Delete(_ context.Context, log Archived) error {
	return &decider.ArchiveError{Key: log.Key, Fault: decider.OutOfReach, Cause: errors.New("this process has no archive")}
}

// AddToCatalog lists a log whose file is safe in the archive, or which is pruned. It never undoes a prune or a later move.
func (c *Conn) AddToCatalog(ctx context.Context, log Archived) error {
	listed, err := c.Archived(ctx, log.Key)
	if err == nil {
		// A line has room for one earlier file.
		err = c.deleteReplaced(ctx, listed)
	}
	if err != nil {
		return err
	}
	return c.editCatalog(ctx, log.Key, func(old Archived) Archived {
		if old.LastSeq >= log.LastSeq && (old.IsPruned() || !log.IsPruned()) {
			return old
		}
		if old.IsPruned() {
			log.FirstSeq, log.Sum = 0, ""
		}
		return Archived{log.Key, log.Partition, log.FirstSeq, max(log.LastSeq, old.LastSeq), log.Sum, old.Sum}
	})
}

// Retire removes what a log's line in the catalog makes needless: its records up to the line's LastSeq,
// and an earlier file. It follows a NoteArchiving, and is safe to cut short and to repeat.
func (c *Conn) Retire(ctx context.Context, key decider.Key) error {
	log, err := c.Archived(ctx, key)
	if err == nil {
		err = c.deleteReplaced(ctx, log)
	}
	if err != nil || !log.Exists() {
		return err
	}
	events, subject := c.placeOf(key)
	if !log.IsPruned() {
		if err := events.loadIndexes(ctx, log.FirstSeq, log.LastSeq); err != nil {
			return err
		}
	}
	return events.Purge(ctx, subject, log.LastSeq+1)
}

func (c *Conn) deleteReplaced(ctx context.Context, log Archived) error {
	if log.replaced == "" {
		return nil
	}
	log.Sum = log.replaced
	if err := c.archive.Delete(ctx, log); err != nil {
		return err
	}
	return c.editCatalog(ctx, log.Key, func(old Archived) Archived {
		if old.replaced == log.replaced {
			old.replaced = ""
		}
		return old
	})
}

// ArchivingNote is the key of a tombstone that stands for all the logs that have left an event stream.
// It also keeps the stream from ending in removed records, which no reader could catch up with.
var ArchivingNote = decider.Key{Kind: "archive", ID: "note"}

// ArchivedThrough reads an ArchivingNote. It gives 0 for any other tombstone.
func ArchivedThrough(tombstone []byte) uint64 {
	var note struct {
		Through uint64 `json:"through"`
	}
	_ = json.Unmarshal(tombstone, &note)
	return note.Through
}

// ArchivedThrough is a sequence above which no record has been archived.
func (p Partition) ArchivedThrough(ctx context.Context) (uint64, error) {
	note, err := p.archivingNote(ctx)
	return ArchivedThrough(note.Data), err
}

func (p Partition) archivingNote(ctx context.Context) (Message, error) {
	note, err := p.Events.Last(ctx, subjectOf("evt", p.Number, ArchivingNote))
	if errors.Is(err, ErrNotFound) {
		return Message{}, nil
	}
	return note, err
}

// NoteArchiving says that logs which end at or below a sequence are about to leave the stream.
func (p Partition) NoteArchiving(ctx context.Context, through uint64) error {
	earlier, err := p.archivingNote(ctx)
	if err != nil {
		return err
	}
	tombstone := p.conn.Tombstone()
	note := fmt.Appendf(tombstone[:len(tombstone)-1], `,"through":%d}`, max(through, ArchivedThrough(earlier.Data)))
	if _, err := p.Events.AppendAfter(ctx, subjectOf("evt", p.Number, ArchivingNote), note, earlier.Seq); err != nil {
		return err
	}
	if earlier.Seq > 0 {
		// One that is left behind does no harm.
		_ = p.Events.Delete(ctx, earlier.Seq)
	}
	return nil
}

// PauseArchiving keeps records that are stored from now on in their streams until ctx ends, and for up to leaseTTL more
// unless release is called. A backup needs it: its catalog is copied last, and must list nothing after its Cut.
func (c *Conn) PauseArchiving(ctx context.Context) (release func()) {
	subject := "lease.backup." + c.node
	// A failure is left to the backup's own check, so that a full store can still be backed up.
	renew := func() { _, _ = c.leases().Append(ctx, subject, nil) }
	renew()
	renewing, stop := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for Pause(renewing, leaseTTL/5) {
			renew()
		}
	}()
	return func() {
		stop()
		<-done
		_ = c.leases().Purge(ctx, subject, 0)
	}
}

// IsArchivingPaused is asked after records are read, and before they are archived.
func (c *Conn) IsArchivingPaused(ctx context.Context) (bool, error) {
	_, err := c.readLease(ctx, "lease.backup.*")
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return true, err
}
