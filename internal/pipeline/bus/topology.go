package bus

import (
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
	// MaxMessageBytes is the most that one message holds, less room for its headers.
	MaxMessageBytes = rpc.MaxMessageBytes
)

const (
	storeStream    = "STORE"
	resultStream   = "RESULTS"
	chatStream     = "CHAT"
	snapshotStream = "SNAPSHOTS"
)

func commandStream(partition int) string { return fmt.Sprintf("CMD_%02d", partition) }
func eventStream(partition int) string   { return fmt.Sprintf("EVT_%02d", partition) }

// KeepsEverything says that only an operator removes messages from a stream.
func KeepsEverything(stream string) bool {
	return stream == resultStream || strings.HasPrefix(stream, "EVT_")
}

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

// topology lists every stream but the store.
func topology(partitions, replicas int) []jetstream.StreamConfig {
	chat := streamConfig(chatStream, replicas, "chat.>")
	chat.MaxAge = ChatRetention

	configs := []jetstream.StreamConfig{
		chat,
		streamConfig(resultStream, replicas, "result.>"),
		unsynced(streamConfig(snapshotStream, replicas, "snapshot.>")),
	}
	for p := range partitions {
		commands := streamConfig(commandStream(p), replicas, fmt.Sprintf("cmd.%d.>", p), fmt.Sprintf("sys.%d.>", p))
		commands.MaxBytes, commands.Discard = commandStreamBytes, jetstream.DiscardNew
		configs = append(configs, unsynced(commands), streamConfig(eventStream(p), replicas, fmt.Sprintf("evt.%d.>", p)))
	}
	return configs
}

// unsynced spares an fsync for data that nobody has been told is stored.
func unsynced(config jetstream.StreamConfig) jetstream.StreamConfig {
	if config.Replicas == 1 {
		config.PersistMode = jetstream.AsyncPersistMode
	}
	return config
}
