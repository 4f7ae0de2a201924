// Package embedded runs a NATS server inside this process. It is apart from bus, so that the
// programs of a cluster do not link a server that they never start.
package embedded

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

// ErrDataInUse says that another server holds the data folder.
var ErrDataInUse = errors.New("is in use by another server")

const (
	operatorSocket = "operator.sock"
	// recoveryTimeout lets a large store check its files after a crash.
	recoveryTimeout = 10 * time.Minute
)

// Server is a NATS server inside this process, with its files in a data folder. It opens no
// port. The operator's commands reach it through a socket file in that folder.
type Server struct {
	nats     *server.Server
	log      *serverLog
	lock     *flock.Flock
	operator net.Listener
}

// Start takes the data folder, creating it if need be. With syncAlways, a write is on
// disk before it is acknowledged.
func Start(dir string, syncAlways bool, log *slog.Logger) (*Server, error) {
	lock, err := lockFolder(dir)
	if err != nil {
		return nil, err
	}
	s := &Server{lock: lock, log: &serverLog{log: log}}
	s.nats, err = server.NewServer(&server.Options{
		ServerName: "hellapagos", DontListen: true, NoSigs: true, JetStream: true, StoreDir: dir, SyncAlways: syncAlways,
		// Left unset, this is a share of what is free at start, and a nearly full disk would take no write.
		JetStreamMaxStore: 1 << 60,
		MaxPending:        256 << 20, WriteDeadline: time.Minute,
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start NATS in %s: %w", dir, err), lock.Unlock())
	}
	s.nats.SetLogger(s.log, false, false)
	s.nats.Start()
	if fatal := s.log.fatal.Load(); fatal != nil || !s.nats.ReadyForConnections(recoveryTimeout) {
		s.Close()
		if fatal == nil {
			fatal = new("it did not become ready")
		}
		return nil, fmt.Errorf("start NATS in %s: %s", dir, *fatal)
	}
	if err := s.admitOperators(filepath.Join(dir, operatorSocket)); err != nil {
		log.Warn("the operator's commands will need this server stopped", "error", err)
	}
	return s, nil
}

func lockFolder(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, "lock"))
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = probeWrite(dir)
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

func probeWrite(dir string) error {
	probe, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (s *Server) admitOperators(path string) (err error) {
	_ = os.Remove(path)
	if s.operator, err = net.Listen("unix", path); err != nil {
		return err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return errors.Join(err, s.operator.Close())
	}
	go func() {
		for {
			outside, err := s.operator.Accept()
			if err != nil {
				return
			}
			inside, err := s.nats.InProcessConn()
			if err != nil {
				_ = outside.Close()
				return
			}
			go relay(inside, outside)
			go relay(outside, inside)
		}
	}()
	return nil
}

func relay(to, from net.Conn) {
	_, _ = io.Copy(to, from)
	_ = to.Close()
}

// InProcessConn opens a connection to the server, which makes it a bus.Options.InProcess.
func (s *Server) InProcessConn() (net.Conn, error) { return s.nats.InProcessConn() }

// Ready says whether a write to disk has failed. That stream takes no more until a restart.
func (s *Server) Ready() error {
	if failure := s.log.failedWrite.Load(); failure != nil {
		return fmt.Errorf("restart once this is put right: %s", *failure)
	}
	return nil
}

// FreeBytes is the room left on the data folder's disk, which is the server's only limit.
func (s *Server) FreeBytes() (int64, error) { return freeBytes(s.nats.StoreDir()) }

// Close writes everything out, stops the server and frees the data folder.
func (s *Server) Close() {
	if s.operator != nil {
		_ = s.operator.Close()
	}
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
	_ = s.lock.Unlock()
}

// DataFolder is a bus.Options.InProcess that reaches the running server that holds the folder.
type DataFolder string

// InProcessConn opens the operator's socket.
func (d DataFolder) InProcessConn() (net.Conn, error) {
	return net.Dial("unix", filepath.Join(string(d), operatorSocket))
}

// serverLog passes on what an operator should see of the embedded server's log.
type serverLog struct {
	log                *slog.Logger
	fatal, failedWrite atomic.Pointer[string]
}

func (l *serverLog) Noticef(string, ...any) {}
func (l *serverLog) Debugf(string, ...any)  {}
func (l *serverLog) Tracef(string, ...any)  {}

func (l *serverLog) Warnf(format string, args ...any) {
	l.log.Warn("NATS warns", "message", fmt.Sprintf(format, args...))
}

func (l *serverLog) Errorf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if strings.Contains(message, "critical write error") {
		l.failedWrite.CompareAndSwap(nil, &message)
	}
	l.log.Error("NATS reports an error", "message", message)
}

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, args...)))
}
