package storage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/results"
)

// Checked is the outcome of reading an installation through.
type Checked struct {
	Records int
	// Faults name what is damaged or missing, one line each.
	Faults []string
}

func (c *Checked) fault(stream, format string, args ...any) {
	c.Faults = append(c.Faults, "stream "+stream+": "+fmt.Sprintf(format, args...))
}

// Check reads every lasting stream from its leader. It folds each log, also in the archive, and looks for the log of
// each result. It is safe to run while games go on.
func Check(ctx context.Context, conn *bus.Conn, kinds decider.Kinds) (Checked, error) {
	var checked Checked
	// The results come first, so that each one's log has been stored by the time that it is looked for.
	ends := make([]map[decider.Key]uint64, conn.Partitions())
	for partition := range ends {
		ends[partition] = map[decider.Key]uint64{}
	}
	err := results.Scan(ctx, conn, func(key decider.Key, result results.Stored, unreadable error) error {
		checked.Records++
		if unreadable != nil {
			checked.fault(conn.Results().Name(), "the result of %s cannot be read", key)
		} else {
			ends[conn.PartitionOf(key.ID)][key] = result.LastSeq
		}
		return nil
	})
	if err != nil {
		return checked, err
	}
	for partition := range ends {
		if err := checked.foldPartition(ctx, conn, conn.Partition(partition), kinds, ends[partition]); err != nil {
			return checked, err
		}
	}
	for _, name := range bus.LastingStreams(0) {
		if bus.KeepsEverything(name) {
			continue
		}
		err := conn.Stream(name).Scan(ctx, "", 0, func(bus.Message) error {
			checked.Records++
			return nil
		})
		if err != nil {
			return checked, fmt.Errorf("read the stream %s: %w", name, err)
		}
	}
	return checked, nil
}

// foldPartition takes, for each log that has a result, the sequence that it ended at.
func (c *Checked) foldPartition(ctx context.Context, conn *bus.Conn, p bus.Partition, kinds decider.Kinds, ends map[decider.Key]uint64) error {
	folded, load := ledger.New(kinds), ledger.BusLoader(ctx, conn)
	if err := folded.SkipArchived(ctx, conn, p.Number); err != nil {
		return err
	}
	err := p.ScanRecords(ctx, 0, func(stored decider.Stored) error {
		c.Records++
		if stored.Seq >= ends[stored.Key] {
			delete(ends, stored.Key)
		}
		return folded.Recover(stored, load)
	})
	if err != nil {
		return fmt.Errorf("read the stream %s: %w", p.Events.Name(), err)
	}
	for _, cause := range folded.Parked {
		c.fault(p.Events.Name(), "parked: %v", cause)
	}
	// The catalog comes after the stream, so that a log which moves meanwhile is found in one of them.
	catalog, err := p.Catalog(ctx, decider.Game, decider.Tournament)
	if err != nil {
		return err
	}
	for _, archived := range catalog {
		if archived.LastSeq >= ends[archived.Key] {
			delete(ends, archived.Key)
		}
	}
	for key := range ends {
		c.fault(p.Events.Name(), "%s has a result, and the end of its log is missing", key)
	}
	return c.foldArchived(ctx, conn, kinds, catalog)
}

// foldArchived gives up on an archive that is out of reach, which says nothing about its files.
func (c *Checked) foldArchived(ctx context.Context, conn *bus.Conn, kinds decider.Kinds, catalog []bus.Archived) error {
	var noting sync.Mutex
	return EachAtOnce(ctx, slices.DeleteFunc(catalog, bus.Archived.IsPruned), func(ctx context.Context, archived bus.Archived) error {
		log, err := conn.Log(ctx, archived.Key)
		fault, ofArchive := errors.AsType[*decider.ArchiveError](err)
		switch {
		case errors.Is(err, decider.ErrPruned):
			return nil
		case err == nil:
			_, err = kinds[archived.Key.Kind].Replay(archived.Key.ID, log)
		case !ofArchive || fault.Fault == decider.OutOfReach:
			return err
		}
		noting.Lock()
		defer noting.Unlock()
		c.Records += len(log)
		if err != nil {
			c.Faults = append(c.Faults, "archive: "+err.Error())
		}
		return nil
	})
}
