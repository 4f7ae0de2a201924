package storage

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/place"
)

const (
	// listName is a backup's list of archived logs, with a file's name on each line.
	listName = "archived.txt"
	// includedFolder holds those files in a backup that stands alone.
	includedFolder = "archive"
	filesAtOnce    = 16
)

// Cover keeps one partition's archived logs safe for the backup that is being written.
type Cover func(ctx context.Context, logs []bus.Archived, backup *zip.Writer) error

// CopyName is where a site's scheduled backups share the copy of an archive's file or folder.
func CopyName(site, name string) string { return path.Join("archived", site, name) }

// EachAtOnce works on several files at a time, as a bucket is slow to answer. It stops at the first error.
func EachAtOnce[Item any](ctx context.Context, items []Item, work func(context.Context, Item) error) error {
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	for i := 0; i < len(items) && working.Err() == nil; i++ {
		group.Go(func() error { return work(working, items[i]) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func listArchived(ctx context.Context, conn *bus.Conn, cut bus.Cut, cover Cover, backup *zip.Writer) error {
	var names strings.Builder
	for number := range conn.Partitions() {
		partition := conn.Partition(number)
		logs, err := partition.Catalog(ctx, decider.Game, decider.Tournament)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(logs, func(log bus.Archived) bool { return log.LastSeq > cut.LastSeq(partition.Events.Name()) }) {
			return errors.New("a log that ended during the backup was archived during it too; try again")
		}
		logs = slices.DeleteFunc(logs, bus.Archived.IsPruned)
		if len(logs) == 0 {
			continue
		}
		if err := cover(ctx, logs, backup); err != nil {
			return err
		}
		for _, log := range logs {
			names.WriteString(archive.Name(log) + "\n")
		}
	}
	list, err := backup.Create(listName)
	if err == nil {
		_, err = io.WriteString(list, names.String())
	}
	return err
}

// includeIn puts the files in the backup itself.
func includeIn(files *archive.Archive) Cover {
	return func(ctx context.Context, logs []bus.Archived, backup *zip.Writer) error {
		var writing sync.Mutex
		return EachAtOnce(ctx, logs, func(ctx context.Context, log bus.Archived) error {
			file, err := files.File(ctx, log)
			if err != nil {
				return err
			}
			writing.Lock()
			defer writing.Unlock()
			entry, err := backup.CreateHeader(&zip.FileHeader{Name: path.Join(includedFolder, archive.Name(log)), Method: zip.Store})
			if err == nil {
				_, err = entry.Write(file)
			}
			return err
		})
	}
}

// ArchivedIn gives the names that a backup lists, and reads no more of it.
func ArchivedIn(ctx context.Context, in place.Place, name string) ([]string, error) {
	file, size, err := in.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	files, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	return readList(files)
}

func readList(backup *zip.Reader) ([]string, error) {
	list, err := fs.ReadFile(backup, listName)
	if errors.Is(err, fs.ErrNotExist) {
		// Formats 1 and 2 had no archive.
		return nil, nil
	}
	names := strings.Fields(string(list))
	if slices.ContainsFunc(names, func(name string) bool {
		return !fs.ValidPath(name) || strings.Contains(name, `\`) || !archive.IsName(name)
	}) {
		return nil, errors.New("its list of archived logs is malformed")
	}
	return names, err
}

// Refilled tells what a restore found in the archive.
type Refilled struct {
	Copied int
	// Lost are listed, and neither the archive nor the backup has them.
	Lost []string
	// SetAside counts the files that the backup does not list. The restored catalog lacks them, so nothing reads
	// them. They are not moved, as a later backup, or the real site during a rehearsal, may need them.
	SetAside int
}

// Refill gives an archive the listed logs that it lacks, from the backup itself or from the copies beside it.
func (b *BackupFile) Refill(ctx context.Context, into, beside place.Place) (refilled Refilled, _ error) {
	unlisted := map[string]bool{}
	for partition := range b.Partitions {
		names, err := into.List(ctx, archive.Folder(partition))
		if err != nil {
			return refilled, fmt.Errorf("read the archive %s: %w", into, err)
		}
		for _, name := range names {
			if archive.IsName(name) {
				unlisted[path.Join(archive.Folder(partition), name)] = true
			}
		}
	}
	var lacking []string
	for _, name := range b.Archived {
		if !unlisted[name] {
			lacking = append(lacking, name)
		}
		delete(unlisted, name)
	}
	refilled.SetAside = len(unlisted)
	var noting sync.Mutex
	err := EachAtOnce(ctx, lacking, func(ctx context.Context, name string) error {
		file, err := b.readArchived(ctx, name, beside)
		if errors.Is(err, fs.ErrNotExist) || err == nil && !archive.IsWhole(name, file) {
			noting.Lock()
			defer noting.Unlock()
			refilled.Lost = append(refilled.Lost, name)
			return nil
		}
		if err == nil {
			err = place.Write(ctx, into, name, file)
		}
		if err != nil {
			return fmt.Errorf("put %s in the archive %s: %w", name, into, err)
		}
		return nil
	})
	refilled.Copied = len(lacking) - len(refilled.Lost)
	return refilled, err
}

func (b *BackupFile) readArchived(ctx context.Context, name string, beside place.Place) ([]byte, error) {
	b.reading.Lock()
	file, err := fs.ReadFile(b.files, path.Join(includedFolder, name))
	b.reading.Unlock()
	if errors.Is(err, fs.ErrNotExist) {
		return place.Read(ctx, beside, CopyName(b.Site, name))
	}
	return file, err
}
