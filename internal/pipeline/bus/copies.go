package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	copyChunkBytes = 128 << 10
	// copyWindowBytes may be on their way at once. They queue in front of the pings, which have 2 s to return.
	copyWindowBytes = 512 << 10
	// copyTimeout bounds one step of a copy. The last step of a restore checks the whole stream.
	copyTimeout = 10 * time.Minute
)

// LastingStreams are those that a backup holds. Copied in this order while games go on, every
// result has its game, and every game has its players.
func LastingStreams(partitions int) []string {
	streams := []string{resultStream}
	for partition := range partitions {
		streams = append(streams, eventStream(partition))
	}
	return append(streams, chatStream, storeStream)
}

// IsClustered says that the NATS server has peers, which can hold copies of a stream.
func (c *Conn) IsClustered() bool { return c.nc.ConnectedClusterName() != "" }

// IsOurs says that a stream belongs to an installation, and not to another program on its NATS.
func IsOurs(stream string) bool { return configOf(stream).Name != "" }

// MaxAge is how long a stream keeps any message, or 0 for no limit.
func MaxAge(stream string) time.Duration { return configOf(stream).MaxAge }

// KeepsOnlyNewest says that a stream's message replaces the one before it on its subject.
func KeepsOnlyNewest(stream string) bool { return configOf(stream).MaxMsgsPerSubject == 1 }

func allConfigs() []jetstream.StreamConfig {
	return append(topology(defaultPartitions, 1), storeConfig(1))
}

func configOf(stream string) jetstream.StreamConfig {
	for _, config := range allConfigs() {
		if config.Name == stream {
			return config
		}
	}
	return jetstream.StreamConfig{}
}

// Description is a stream's configuration and state, which a restore needs beside its data.
type Description struct {
	Config jetstream.StreamConfig `json:"config"`
	State  json.RawMessage        `json:"state"`
}

// manage calls a part of JetStream's API that the client library lacks.
func (c *Conn) manage(ctx context.Context, subject string, request []byte, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, copyTimeout)
	defer cancel()
	msg, err := c.nc.RequestWithContext(ctx, subject, request)
	if err != nil || len(msg.Data) == 0 {
		return err
	}
	var failure struct {
		Error *jetstream.APIError `json:"error"`
	}
	if json.Unmarshal(msg.Data, &failure) != nil {
		return fmt.Errorf("NATS answers %.200q", msg.Data)
	}
	if failure.Error != nil {
		return failure.Error
	}
	return json.Unmarshal(msg.Data, answer)
}

// CopyIn creates the stream from what CopyOut wrote.
func (s Stream) CopyIn(ctx context.Context, description Description, replicas int, from io.Reader) error {
	// A placement names nodes of the cluster that the backup was made on.
	description.Config.Replicas, description.Config.Placement = replicas, nil
	request, err := json.Marshal(description)
	if err != nil {
		return err
	}
	var session struct {
		Subject string `json:"deliver_subject"`
	}
	begin := func() error { return s.conn.manageOnceHeard(ctx, "$JS.API.STREAM.RESTORE."+s.name, request, &session) }
	if err := s.conn.createOnceSettled(ctx, begin); err != nil {
		return err
	}
	chunk := make([]byte, copyChunkBytes)
	for {
		size, err := io.ReadFull(from, chunk)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		// An empty chunk ends the copy.
		if err := s.conn.manageOnceHeard(ctx, session.Subject, chunk[:size], &struct{}{}); err != nil || size == 0 {
			return err
		}
	}
}

// manageOnceHeard asks again while nobody listens. A node may name a subject before its peers know that it listens there.
func (c *Conn) manageOnceHeard(ctx context.Context, subject string, request []byte, answer any) error {
	for began := time.Now(); ; {
		err := c.manage(ctx, subject, request, answer)
		if !errors.Is(err, nats.ErrNoResponders) || time.Since(began) > requestTimeout || !Pause(ctx, retryPause) {
			return err
		}
	}
}

// DeleteStreams removes every stream of the installation, with all that it holds.
func (c *Conn) DeleteStreams(ctx context.Context) error {
	var failures []error
	for _, config := range allConfigs() {
		if err := c.js.DeleteStream(ctx, config.Name); !errors.Is(err, jetstream.ErrStreamNotFound) {
			failures = append(failures, err)
		}
	}
	c.handles.Clear()
	return errors.Join(failures...)
}
