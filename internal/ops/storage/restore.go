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
	"hellapagos/internal/ops/place"
	"hellapagos/internal/pipeline/bus"
)

// Archive is a backup whose every checksum holds.
type Archive struct {
	manifest
	io.Closer
	files *zip.Reader
}

// OpenArchive reads a backup through, so that a damaged one is refused before anything is changed.
func OpenArchive(ctx context.Context, in place.Place, name string) (*Archive, error) {
	file, size, err := in.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	archive := &Archive{Closer: file}
	if archive.files, err = zip.NewReader(file, size); err != nil {
		return nil, errors.Join(fmt.Errorf("%s/%s is not a whole backup: %w", in, name, err), file.Close())
	}
	if err := archive.check(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s/%s %w", in, name, err), file.Close())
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
