// Package embedded runs a NATS server inside this process. It is apart from bus, so that the
// programs of a cluster do not link a server that they never start.
package embedded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"

	"hellapagos/internal/pipeline/filestore"
)

// ErrDataInUse says that another server holds the data folder.
var ErrDataInUse = errors.New("is in use by another server")

const (
	// recoveryTimeout lets a large store check its files after a crash.
	recoveryTimeout = 10 * time.Minute
	// compactInterval is how often NATS syncs, and gives back the room of deleted records.
	compactInterval = 10 * time.Second
)

// Options say how a data folder is kept.
type Options struct {
	// SyncAlways has a write on disk before it is acknowledged.
	SyncAlways bool
	// AcceptLoss starts on damaged files, with the records that can still be read.
	AcceptLoss bool
	// MaxBytes, unless it is 0, is the limit that Usage gives if the disk has that much room.
	MaxBytes int64
	// CompactInterval, unless it is 0, replaces compactInterval.
	CompactInterval time.Duration
}

// Server is a NATS server inside this process, with its files in a data folder. It opens no
// port. The operator's commands reach it through a socket file in that folder.
type Server struct {
	dir      string
	options  Options
	log      *slog.Logger
	lock     *flock.Flock
	marker   *filestore.Marker
	operator net.Listener
	// running is replaced after a failed write.
	running atomic.Pointer[instance]

	damagedStreams atomic.Int64
	stopUpkeep     context.CancelFunc
	upkeep         sync.WaitGroup
}

// instance is one run of the NATS server.
type instance struct {
	*server.Server
	log *serverLog
}

// Start takes the data folder, creating it if need be. It refuses a damaged one with a *DamageError.
func Start(dir string, options Options, log *slog.Logger) (*Server, error) {
	lock, err := lockFolder(dir)
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, options: options, log: log, lock: lock, marker: filestore.NewMarker(dir, options.SyncAlways)}
	if err := s.open(options.AcceptLoss); err != nil {
		return nil, errors.Join(err, returnToOwner(dir), lock.Unlock())
	}
	if err := s.admitOperators(filepath.Join(dir, operatorSocket)); err != nil {
		log.Warn("the operator's commands will need this server stopped", "error", err)
	}
	var ctx context.Context
	ctx, s.stopUpkeep = context.WithCancel(context.Background())
	s.upkeep.Go(func() { s.keepMarking(ctx) })
	s.upkeep.Go(func() { s.keepInspecting(ctx) })
	s.upkeep.Go(func() { s.keepWritable(ctx) })
	return s, nil
}

func (s *Server) open(acceptLoss bool) error {
	if err := s.requireSoundFiles(acceptLoss); err != nil {
		return err
	}
	nats, err := server.NewServer(&server.Options{
		ServerName: "hellapagos", DontListen: true, NoSigs: true, JetStream: true, StoreDir: s.dir,
		SyncAlways: s.options.SyncAlways, SyncInterval: cmp.Or(s.options.CompactInterval, compactInterval),
		// At a limit of its own, NATS would refuse a prune's tombstones too.
		JetStreamMaxStore: 1 << 60,
		MaxPending:        256 << 20, WriteDeadline: time.Minute,
	})
	if err != nil {
		return fmt.Errorf("start NATS in %s: %w", s.dir, err)
	}
	started := &instance{nats, &serverLog{log: s.log}}
	nats.SetLogger(started.log, false, false)
	nats.Start()
	if fatal := started.log.fatal.Load(); fatal != nil || !nats.ReadyForConnections(recoveryTimeout) {
		started.stop()
		if fatal == nil {
			fatal = new("it did not become ready")
		}
		return fmt.Errorf("start NATS in %s: %s", s.dir, *fatal)
	}
	s.running.Store(started)
	return nil
}

func (i *instance) stop() {
	i.Shutdown()
	i.WaitForShutdown()
}

func lockFolder(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, "lock"))
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = probeWrite(dir, 0)
	}
	locked := false
	if err == nil {
		locked, err = lock.TryLock()
	}
	if path, ok := errors.AsType[*os.PathError](err); ok {
		err = path.Err
	}
	if err != nil {
		return nil, fmt.Errorf("the data folder %s is not writable: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("the data folder %s %w", dir, ErrDataInUse)
	}
	return lock, nil
}

func probeWrite(dir string, bytes int) error {
	probe, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return err
	}
	_, err = probe.Write(make([]byte, bytes))
	return errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}

// InProcessConn opens a connection to the server, which makes it a bus.Options.InProcess.
func (s *Server) InProcessConn() (net.Conn, error) { return s.running.Load().InProcessConn() }

// Stored is the bus.Options.OnStored by which a later start knows what was acknowledged.
func (s *Server) Stored(stream string, seq uint64) { s.marker.Stored(stream, seq) }

// Close writes everything out, stops the server and frees the data folder.
func (s *Server) Close() {
	if s.operator != nil {
		_ = s.operator.Close()
	}
	s.stopUpkeep()
	s.upkeep.Wait()
	s.running.Load().stop()
	if s.damagedStreams.Load() == 0 {
		_ = s.marker.List(false)
	}
	s.marker.Close()
	if err := returnToOwner(s.dir); err != nil {
		s.log.Error("files that root has made could not be given to the data folder's owner", "error", err)
	}
	_ = s.lock.Unlock()
}
