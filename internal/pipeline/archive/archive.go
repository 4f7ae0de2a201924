// Package archive keeps finished logs outside NATS, each as one compressed file in a place. The bus has the
// catalog of them, and reads through an Archive, so a log's readers need not know where it is.
package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/place"
	"hellapagos/internal/pipeline/vault"
)

const (
	// answerTimeout is less than a request waits, so that its error can name the archive.
	answerTimeout = 3 * time.Second
	// transferTimeout is for a file of more than smallBytes, such as a large tournament's.
	transferTimeout = 5 * time.Minute
	smallBytes      = 256 << 10
	// restAfterFailure is how long callers get the last failure at once, so that they do not pile up.
	restAfterFailure = time.Second

	addressKey = "archive"
)

var errNoPlace = errors.New("no --archive is given, and the installation remembers none")

// Archive is one process's access to the files.
type Archive struct {
	conn *bus.Conn
	// address is from the flag, and inData the folder that a data folder has for it. Either may be empty.
	address, inData string
	places          sync.Map

	mu        sync.Mutex
	failure   error
	restUntil time.Time
}

// Open has a connection read through an archive: the one at the address, or else the one that the installation
// remembers, or else the one in the data folder. It does not reach it, as its outage must not keep the site down.
func Open(conn *bus.Conn, address, data string) (*Archive, error) {
	a := &Archive{conn: conn, address: address}
	if data != "" {
		a.inData = filepath.Join(data, "archive")
	}
	if address != "" {
		opened, err := place.At(address)
		if _, isFolder := opened.(place.Folder); isFolder {
			a.address, err = filepath.Abs(address)
		}
		if err != nil {
			return nil, fmt.Errorf("--archive: %w", err)
		}
	}
	conn.UseArchive(a)
	return a, nil
}

// IgnoreRemembered is for those who decide where the archive is.
func (a *Archive) IgnoreRemembered() { a.address = cmp.Or(a.address, a.inData) }

// Remembered is the address that the installation last archived to. It is empty for a data folder's own, which moves with it.
func Remembered(ctx context.Context, conn *bus.Conn) (string, error) {
	return vault.Load[string](ctx, vault.NewBucket(conn, "meta"), addressKey)
}

// Remember lets coordinators and the operator's commands find this archive with no flag.
func (a *Archive) Remember(ctx context.Context) error {
	_, err := vault.Update(ctx, vault.NewBucket(a.conn, "meta"), addressKey, 0, func(address *string) error {
		*address = a.address
		if a.address == a.inData {
			*address = ""
		}
		return nil
	})
	return err
}

// Place is where the files are.
func (a *Archive) Place(ctx context.Context) (_ place.Place, err error) {
	address := a.address
	if address == "" {
		if address, err = Remembered(ctx, a.conn); err != nil {
			return nil, err
		}
	}
	if address = cmp.Or(address, a.inData); address == "" {
		return nil, errNoPlace
	}
	known, _ := a.places.Load(address)
	opened, isKnown := known.(place.Place)
	if !isKnown {
		if opened, err = place.At(address); err == nil {
			a.places.Store(address, opened)
		}
	}
	return opened, err
}

// File gives a log's file as it is stored, if it is whole.
func (a *Archive) File(ctx context.Context, log bus.Archived) (file []byte, _ error) {
	err := a.use(ctx, log, func(ctx context.Context, in place.Place, allowFor func(int64)) error {
		opened, size, err := in.Open(ctx, Name(log))
		if err != nil {
			return err
		}
		defer opened.Close()
		allowFor(size)
		if file, err = place.ReadAll(opened, size); err == nil && !IsWhole(Name(log), file) {
			return errChecksum
		}
		return err
	})
	return file, err
}

// Read implements bus.Archive.
func (a *Archive) Read(ctx context.Context, log bus.Archived) ([]decider.Stored, error) {
	file, err := a.File(ctx, log)
	if err != nil {
		if ctx.Err() == nil {
			a.conn.Logger().Warn("an archived log cannot be read", "error", err)
		}
		return nil, err
	}
	records, err := decode(log.Key, file)
	if err != nil {
		return nil, &decider.ArchiveError{Key: log.Key, Fault: decider.FileDamaged, Cause: fmt.Errorf("%s: %w", Name(log), err)}
	}
	return records, nil
}

// Delete implements bus.Archive.
func (a *Archive) Delete(ctx context.Context, log bus.Archived) error {
	return a.use(ctx, log, func(ctx context.Context, in place.Place, _ func(int64)) error {
		if err := in.Delete(ctx, Name(log)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// Write stores a whole log, reads it back and compares. It gives the log's line for the catalog.
func (a *Archive) Write(ctx context.Context, records []decider.Stored) (bus.Archived, error) {
	file, first, last := encode(records), records[0], records[len(records)-1]
	log := bus.Archived{Key: first.Key, Partition: a.conn.PartitionOf(first.Key.ID), FirstSeq: first.Seq, LastSeq: last.Seq, Sum: sumOf(file)}
	err := a.use(ctx, log, func(ctx context.Context, in place.Place, allowFor func(int64)) error {
		allowFor(int64(len(file)))
		return place.Write(ctx, in, Name(log), file)
	})
	if err != nil {
		return log, err
	}
	readBack, err := a.Read(ctx, log)
	same := func(a, b decider.Stored) bool { return a.Seq == b.Seq && bytes.Equal(a.Data, b.Data) }
	if err == nil && !slices.EqualFunc(records, readBack, same) {
		err = &decider.ArchiveError{Key: log.Key, Fault: decider.FileDamaged, Cause: fmt.Errorf("%s reads back as another log", Name(log))}
	}
	return log, err
}

var errChecksum = errors.New("its checksum does not hold")

// use bounds some work on a log's file, and names the archive in its error.
func (a *Archive) use(ctx context.Context, log bus.Archived, work func(ctx context.Context, in place.Place, allowFor func(bytes int64)) error) error {
	in, err := a.Place(ctx)
	if err == nil {
		err = a.recentFailure()
	}
	if err != nil {
		return &decider.ArchiveError{Key: log.Key, Fault: decider.OutOfReach, Cause: err}
	}
	bounded, cancel := context.WithCancel(ctx)
	defer cancel()
	timeout := time.AfterFunc(answerTimeout, cancel)
	defer timeout.Stop()
	err = work(bounded, in, func(bytes int64) {
		if bytes > smallBytes {
			timeout.Reset(transferTimeout)
		}
	})
	if err != nil && bounded.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("%s does not answer", in)
		a.noteOutcome(err)
	} else if ctx.Err() == nil {
		a.noteOutcome(nil)
	}
	if err == nil {
		return nil
	}
	failure := &decider.ArchiveError{Key: log.Key, Fault: decider.OutOfReach, Cause: fmt.Errorf("%s/%s: %w", in, Name(log), err)}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		failure.Fault = decider.FileMissing
	case errors.Is(err, errChecksum):
		failure.Fault = decider.FileDamaged
	}
	return failure
}

func (a *Archive) recentFailure() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.failure == nil || time.Now().Before(a.restUntil) {
		return a.failure
	}
	// This caller tries for all.
	a.restUntil = time.Now().Add(answerTimeout)
	return nil
}

func (a *Archive) noteOutcome(failure error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.failure, a.restUntil = failure, time.Now().Add(restAfterFailure)
}
