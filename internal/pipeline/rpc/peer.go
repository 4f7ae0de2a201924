// Package rpc carries requests from one role to another, over core NATS. A feature declares each as a Read or
// a Write, and answers them in a Service.
package rpc

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go"

	"hellapagos/internal/pipeline/cache"
)

// MaxMessageBytes is the most that one message holds, less room for its headers.
const MaxMessageBytes = 1<<20 - 4096

// Conn is a process's connection to the bus.
type Conn interface {
	Peer() *Peer
	Partitions() int
}

// Peer is the requests that one connection has asked, or is answering.
type Peer struct {
	nc  *nats.Conn
	log *slog.Logger
	// asking has a channel for each request that awaits its answer, and handling a key for each that
	// is being answered here. Both go by the reply subject, as do keptAnswers.
	replyInbox  string
	asking      sync.Map
	handling    sync.Map
	answering   atomic.Int64
	keptAnswers *cache.Cache[string, []byte]
	// ownReads has the *listener of each Read that is answered here, by its subject. Writes are left
	// to NATS, so that their answer does not overtake the news that they publish.
	ownReads sync.Map
}

// NewPeer listens for replies until the connection closes.
func NewPeer(nc *nats.Conn, log *slog.Logger) (*Peer, error) {
	p := &Peer{
		nc: nc, log: log, replyInbox: nats.NewInbox() + ".",
		keptAnswers: cache.New[string, []byte](cache.Options{Size: keptAnswers, Lifetime: keptAnswersFor}),
	}
	return p, p.hearReplies()
}

// Busy says that some request is being answered.
func (p *Peer) Busy() bool { return p.answering.Load() > 0 }
