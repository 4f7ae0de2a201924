// Package bus is the connection to NATS, with every stream and subject.
package bus

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
)

const (
	// requestTimeout bounds one call to JetStream.
	requestTimeout = 3 * time.Second
	retryPause     = 100 * time.Millisecond
)

// Options say how to reach NATS.
type Options struct {
	// URLs is a list, separated by commas.
	URLs           string
	User, Password string
	CredsFile      string
	CAFile         string
	CertFile       string
	KeyFile        string
	// InProcess, if set, is used in place of URLs.
	InProcess nats.InProcessConnProvider
	// Name shows in NATS's monitoring.
	Name string
	Log  *slog.Logger
	// OnStored, if set, hears of each stored message before its writer does.
	OnStored func(stream string, seq uint64)
}

// Conn is one process's connection to the bus.
type Conn struct {
	nc  *nats.Conn
	js  jetstream.JetStream
	log *slog.Logger
	// node tells this connection from all others, in leases and verdict subjects.
	node          string
	installation  atomic.Pointer[Installation]
	replicas      int
	tracer        Tracer
	handles       sync.Map
	indexed       sync.Map
	epoch         recentEpoch
	usage         atomic.Pointer[measuredUsage]
	onStored      func(stream string, seq uint64)
	acks          waiters[func(*nats.Msg)]
	ackInbox      string
	verdicts      waiters[func(Verdict)]
	acceptedAt    [defaultPartitions]atomic.Int64
	onlyListeners sync.Map
	peer          *rpc.Peer
	archive       Archive
}

// Connect fails if no server answers now. Once connected, it reconnects for ever.
func Connect(options Options) (*Conn, error) {
	c := &Conn{log: options.Log, onStored: options.OnStored, node: ids.New(), ackInbox: nats.NewInbox() + ".", archive: noArchive{}}
	if c.log == nil {
		c.log = slog.New(slog.DiscardHandler)
	}
	var err error
	if c.nc, err = nats.Connect(options.URLs, c.natsOptions(options)...); err != nil {
		return nil, fmt.Errorf("cannot reach NATS at %s: %w", withoutSecrets(options.URLs), scrubbed(err))
	}
	c.js, err = jetstream.New(c.nc, jetstream.WithDefaultTimeout(requestTimeout))
	if err == nil {
		c.peer, err = rpc.NewPeer(c.nc, c.log)
	}
	if err := errors.Join(err, c.hearAcks(), c.hearVerdicts()); err != nil {
		c.nc.Close()
		return nil, fmt.Errorf("subscribe on NATS: %w", err)
	}
	if !c.InProcess() {
		go c.leaveStrandedServers()
	}
	return c, nil
}

func (c *Conn) natsOptions(options Options) []nats.Option {
	list := []nats.Option{
		nats.Name(options.Name), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(250 * time.Millisecond), nats.ReconnectJitter(retryPause, retryPause),
		// A frozen server keeps its sockets open, so only pings expose it.
		nats.PingInterval(time.Second), nats.MaxPingsOutstanding(3),
		// A command buffered through an outage could land after the player's later one.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				c.log.Warn("lost NATS", "error", err)
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { c.log.Info("reached NATS again") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { c.log.Warn("NATS error", "error", err) }),
	}
	if options.InProcess != nil {
		// There is no other server to move to, so a slow one is waited for.
		list = append(list, nats.InProcessServer(options.InProcess), nats.PingInterval(time.Minute), nats.Timeout(time.Minute))
	}
	if options.User != "" {
		list = append(list, nats.UserInfo(options.User, options.Password))
	}
	if options.CredsFile != "" {
		list = append(list, nats.UserCredentials(options.CredsFile))
	}
	if options.CAFile != "" {
		list = append(list, nats.RootCAs(options.CAFile))
	}
	if options.CertFile != "" {
		list = append(list, nats.ClientCert(options.CertFile, options.KeyFile))
	}
	return list
}

func withoutSecrets(urls string) string {
	list := strings.Split(urls, ",")
	for i, address := range list {
		list[i] = address[strings.LastIndex(address, "@")+1:]
	}
	return strings.Join(list, ",")
}

// scrubbed drops the URL that a parse error quotes, as it may hold a password.
func scrubbed(err error) error {
	if parse, ok := errors.AsType[*url.Error](err); ok {
		return parse.Err
	}
	return err
}

// Node names this connection.
func (c *Conn) Node() string { return c.node }

// Peer implements rpc.Conn.
func (c *Conn) Peer() *rpc.Peer { return c.peer }

// Logger is the process's.
func (c *Conn) Logger() *slog.Logger { return c.log }

// Connected says whether a server is in reach.
func (c *Conn) Connected() bool { return c.nc.IsConnected() }

// InProcess says that the server runs in this process, so that nothing is lost on the way to it.
func (c *Conn) InProcess() bool { return c.nc.Opts.InProcessServer != nil }

// RarerInProcess lengthens the interval of a check for a lost message, server or peer, where none can be lost.
func (c *Conn) RarerInProcess(interval time.Duration) time.Duration {
	if c.InProcess() {
		return 20 * interval
	}
	return interval
}

// Reconnects grows each time that the connection comes back, having missed what was published meanwhile.
func (c *Conn) Reconnects() uint64 { return c.nc.Stats().Reconnects }

// Close sends what is buffered, if it can, and disconnects. It gives the requests in hand a moment
// to be answered, as their askers would otherwise wait for seconds.
func (c *Conn) Close() {
	if c.nc.IsConnected() && c.nc.FlushTimeout(time.Second) == nil {
		for began := time.Now(); c.peer.Busy() && time.Since(began) < time.Second; {
			time.Sleep(retryPause / 10)
		}
		_ = c.nc.FlushTimeout(time.Second)
	}
	c.nc.Close()
}
