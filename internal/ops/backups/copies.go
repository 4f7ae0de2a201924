package backups

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync/atomic"

	"hellapagos/internal/ops/storage"
	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/place"
)

// copies are of the archive's files. Each is made once, beside the backups, which all share it.
type copies struct {
	*Keeper
	site      string
	uncovered atomic.Int64
}

// cover is a storage.Cover. It passes over a log that the archive does not give, which must not end the backups of all else.
func (c *copies) cover(ctx context.Context, logs []bus.Archived, _ *zip.Writer) error {
	copied, err := c.Place.List(ctx, storage.CopyName(c.site, archive.Folder(logs[0].Partition)))
	if err != nil {
		return err
	}
	return storage.EachAtOnce(ctx, logs, func(ctx context.Context, log bus.Archived) error {
		name := storage.CopyName(c.site, archive.Name(log))
		if _, found := slices.BinarySearch(copied, path.Base(name)); found {
			return nil
		}
		err := c.copy(ctx, log, name)
		if !decider.IsArchiveError(err) || ctx.Err() != nil {
			return err
		}
		if c.uncovered.Add(1) == 1 {
			c.Log.Error("a backup lacks archived logs, and the next will try them again", "first", err)
		}
		return nil
	})
}

func (c *copies) copy(ctx context.Context, log bus.Archived, name string) error {
	file, err := c.Archive.File(ctx, log)
	if err != nil {
		return err
	}
	if err := place.Write(ctx, c.Place, name, file); err != nil {
		return err
	}
	readBack, err := place.Read(ctx, c.Place, name)
	if err == nil && !archive.IsWhole(name, readBack) {
		return errors.Join(fmt.Errorf("the copy %s reads back damaged", name), c.Place.Delete(ctx, name))
	}
	return err
}

// release deletes the copies of logs that were pruned or replaced after an expired backup. A log that leaves
// the list comes back only by a restore, so the oldest and the newest backup that are kept speak for all.
func (c *copies) release(ctx context.Context, expired, oldest, newest string) error {
	names, err := storage.ArchivedIn(ctx, c.Place, expired)
	if err != nil {
		return err
	}
	for _, kept := range []string{oldest, newest} {
		if len(names) == 0 {
			return nil
		}
		listed, err := storage.ArchivedIn(ctx, c.Place, kept)
		if err != nil {
			return err
		}
		slices.Sort(listed)
		names = slices.DeleteFunc(names, func(name string) bool {
			_, found := slices.BinarySearch(listed, name)
			return found
		})
	}
	return storage.EachAtOnce(ctx, names, func(ctx context.Context, name string) error {
		if err := c.Place.Delete(ctx, storage.CopyName(c.site, name)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}
