package bus

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hellapagos/internal/pipeline/rpc"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	defaultPartitions = 16
	// commandStreamBytes is how much may wait in one partition before commands get a 503.
	commandStreamBytes = 16 << 20
	// ChatRetention is how long chat is kept.
	ChatRetention = 30 * 24 * time.Hour
	// leaseTTL outlasts the election of a stream's leader, which takes 4 to 7 s.
	leaseTTL = 10 * time.Second
	// MaxMessageBytes is the most that one message holds, less room for its headers.
	MaxMessageBytes = rpc.MaxMessageBytes
)

const (
	storeStream    = "STORE"
	resultStream   = "RESULTS"
	chatStream     = "CHAT"
	snapshotStream = "SNAPSHOTS"
	leaseStream    = "LEASES"
)

func commandStream(partition int) string { return fmt.Sprintf("CMD_%02d", partition) }
func eventStream(partition int) string   { return fmt.Sprintf("EVT_%02d", partition) }

// KeepsEverything says that only an operator removes messages from a stream.
func KeepsEverything(stream string) bool {
	return stream == resultStream || strings.HasPrefix(stream, "EVT_")
}

// IsResults says that a stream is that of the results.
func IsResults(stream string) bool { return stream == resultStream }

// IsLasting says that a stream holds what cannot be made again.
func IsLasting(stream string) bool {
	return KeepsEverything(stream) || stream == storeStream || stream == chatStream
}

// streamConfig leaves direct get off, as a follower may serve it stale.
func streamConfig(name string, replicas int, subjects ...string) jetstream.StreamConfig {
	return jetstream.StreamConfig{Name: name, Subjects: subjects, Replicas: replicas, Storage: jetstream.FileStorage}
}

func storeConfig(replicas int) jetstream.StreamConfig {
	config := streamConfig(storeStream, replicas, "kv.>")
	config.MaxMsgsPerSubject, config.AllowMsgTTL, config.AllowAtomicPublish = 1, true, true
	return config
}

func leaseConfig(replicas int) jetstream.StreamConfig {
	leases := streamConfig(leaseStream, replicas, "lease.>")
	leases.MaxMsgsPerSubject, leases.MaxAge = 1, leaseTTL
	if replicas == 1 {
		// A restarted all-in-one server must not wait out its own old leases.
		leases.Storage = jetstream.MemoryStorage
	}
	return leases
}

// topology lists every stream but the store.
func topology(partitions, replicas int) []jetstream.StreamConfig {
	chat := streamConfig(chatStream, replicas, "chat.>")
	chat.MaxAge = ChatRetention

	configs := []jetstream.StreamConfig{
		chat, leaseConfig(replicas),
		streamConfig(resultStream, replicas, "result.>"),
		unsynced(streamConfig(snapshotStream, replicas, "snapshot.>")),
	}
	for p := range partitions {
		commands := streamConfig(commandStream(p), replicas, fmt.Sprintf("cmd.%d.>", p), fmt.Sprintf("sys.%d.>", p))
		commands.MaxBytes, commands.Discard = commandStreamBytes, jetstream.DiscardNew
		configs = append(configs, unsynced(commands), inSmallFiles(streamConfig(eventStream(p), replicas, fmt.Sprintf("evt.%d.>", p))))
	}
	return configs
}

// inSmallFiles sets a limit that no log can reach. NATS gives a stream that has one files of 4 MB instead of 8,
// and it holds each stream's newest file in memory.
func inSmallFiles(config jetstream.StreamConfig) jetstream.StreamConfig {
	config.MaxMsgsPerSubject = 1 << 50
	return config
}

// unsynced spares an fsync for data that nobody has been told is stored.
func unsynced(config jetstream.StreamConfig) jetstream.StreamConfig {
	if config.Replicas == 1 {
		config.PersistMode = jetstream.AsyncPersistMode
	}
	return config
}

// leases is the stream of subjects "lease.>", whose messages expire after leaseTTL. A running backup holds one.
// So did each partition's owners in formats 1 and 2.
func (c *Conn) leases() Stream { return c.Stream(leaseStream) }

// readLease is leases().Last. A single server keeps that stream in memory, so after its restart it is made again.
func (c *Conn) readLease(ctx context.Context, subject string) (Message, error) {
	current, err := c.leases().Last(ctx, subject)
	if errors.Is(err, jetstream.ErrStreamNotFound) && c.replicas == 1 {
		_, failure := c.js.CreateStream(ctx, leaseConfig(1))
		return current, errors.Join(err, failure)
	}
	return current, err
}
