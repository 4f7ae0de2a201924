package storage

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
)

// Archive is a backup whose every checksum holds.
type Archive struct {
	manifest
	files *zip.ReadCloser
}

// OpenArchive reads a backup through, so that a damaged one is refused before anything is changed.
func OpenArchive(path string) (*Archive, error) {
	files, err := zip.OpenReader(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole backup: %w", path, err)
	}
	archive := &Archive{files: files}
	if err := archive.check(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s %w", path, err), files.Close())
	}
	return archive, nil
}

func (a *Archive) check() error {
	data, err := fs.ReadFile(a.files, manifestName)
	if err != nil || json.Unmarshal(data, &a.manifest) != nil {
		return errors.New("is not a backup: it has no readable manifest")
	}
	if a.Format > events.Format {
		return fmt.Errorf("is in format %d, and this release reads up to format %d; run a newer release", a.Format, events.Format)
	}
	return a.eachStream(func(_ string, data io.Reader) error {
		if _, err := io.Copy(io.Discard, data); err != nil {
			return fmt.Errorf("is damaged: %w", err)
		}
		return nil
	})
}

func (a *Archive) eachStream(visit func(name string, data io.Reader) error) error {
	for _, name := range bus.LastingStreams(a.Partitions) {
		data, err := a.files.Open(streamFile(name))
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
func (a *Archive) Restore(ctx context.Context, conn *bus.Conn, replicas int) error {
	if err := conn.BeginRestore(ctx, replicas); err != nil {
		return fmt.Errorf("cannot restore into this installation: %w", err)
	}
	err := a.eachStream(func(name string, data io.Reader) error {
		if err := conn.Stream(name).CopyIn(ctx, a.Streams[name], replicas, data); err != nil {
			return fmt.Errorf("restore the stream %s: %w", name, err)
		}
		return nil
	})
	if err != nil {
		return errors.Join(err, conn.DeleteStreams(context.WithoutCancel(ctx)))
	}
	return nil
}

// Close closes the file.
func (a *Archive) Close() error { return a.files.Close() }
