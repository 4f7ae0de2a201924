package storage

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/place"
)

// BackupFile is a backup whose every checksum holds.
type BackupFile struct {
	manifest
	io.Closer
	// Archived are the names of its archived logs' files.
	Archived []string
	files    *zip.Reader
	reading  sync.Mutex
}

// OpenBackup reads a backup through, so that a damaged one is refused before anything is changed.
func OpenBackup(ctx context.Context, in place.Place, name string) (*BackupFile, error) {
	file, size, err := in.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	backup := &BackupFile{Closer: file}
	if backup.files, err = zip.NewReader(file, size); err != nil {
		return nil, errors.Join(fmt.Errorf("%s/%s is not a whole backup: %w", in, name, err), file.Close())
	}
	if err := backup.check(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s/%s %w", in, name, err), file.Close())
	}
	return backup, nil
}

func (b *BackupFile) check() error {
	data, err := fs.ReadFile(b.files, manifestName)
	if err != nil || json.Unmarshal(data, &b.manifest) != nil {
		return errors.New("is not a backup: it has no readable manifest")
	}
	if b.Format > events.Format {
		return fmt.Errorf("is in format %d, and this release reads up to format %d; run a newer release", b.Format, events.Format)
	}
	if b.Archived, err = readList(b.files); err != nil {
		return fmt.Errorf("is damaged: %w", err)
	}
	return b.eachStream(func(_ string, data io.Reader) error {
		if _, err := io.Copy(io.Discard, data); err != nil {
			return fmt.Errorf("is damaged: %w", err)
		}
		return nil
	})
}

func (b *BackupFile) eachStream(visit func(name string, data io.Reader) error) error {
	for _, name := range bus.LastingStreams(b.Partitions) {
		data, err := b.files.Open(streamFile(name))
		if err != nil {
			return fmt.Errorf("lacks the stream %s", name)
		}
		if err := errors.Join(visit(name, data), data.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Restore fills an unused NATS. Nothing starts there until the caller calls EndRestore.
func (b *BackupFile) Restore(ctx context.Context, conn *bus.Conn, replicas int) error {
	if err := conn.BeginRestore(ctx, replicas); err != nil {
		return fmt.Errorf("cannot restore into this installation: %w", err)
	}
	err := b.eachStream(func(name string, data io.Reader) error {
		if err := conn.Stream(name).CopyIn(ctx, b.Streams[name], replicas, data); err != nil {
			return fmt.Errorf("restore the stream %s: %w", name, err)
		}
		return nil
	})
	if err != nil {
		return errors.Join(err, conn.DeleteStreams(context.WithoutCancel(ctx)))
	}
	return nil
}
