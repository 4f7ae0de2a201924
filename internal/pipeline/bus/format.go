package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"hellapagos/internal/protocol"
)

const (
	censusSubject = "beat.census"
	censusWait    = time.Second
	// formatPoll is how often a process that could write a newer format looks whether it may.
	formatPoll = 250 * time.Millisecond
)

// Format is the stored format that writers use. A raise shows here within half a second.
func (c *Conn) Format() int { return c.Installation().Format }

// RequireFormat is called before storing, outside the logs, something that an older release
// would misread or ignore to someone's harm. It refuses until the installation has that format.
func (c *Conn) RequireFormat(needed int) error { return CheckFormat(c.Format(), needed) }

// CheckFormat gives the refusal for something that the stored format cannot hold, or nil.
func CheckFormat(stored, needed int) error {
	if stored >= needed {
		return nil
	}
	return protocol.Because("old_format", "needed", needed).Refuse(protocol.Conflict, "this needs storage format %d, and this server keeps format %d; its operator must run `hellapagos format --raise`", needed, stored)
}

// awaitFormat reads the installation again and again, until it has the newest format that this
// process knows. Unlike an announcement, that cannot be missed while the connection is down.
func (c *Conn) awaitFormat(newest int, read func(context.Context) (Installation, error)) {
	for c.Format() < newest && !c.nc.IsClosed() {
		time.Sleep(formatPoll)
		installation, err := read(context.Background())
		if err == nil && installation.Format > c.Format() {
			c.installation.Store(&installation)
		}
	}
}

// Reader is a process that reaches the storage.
type Reader struct {
	Name string `json:"name"`
	Node string `json:"node"`
	// Reads is the newest format that it understands.
	Reads int `json:"reads"`
}

func (c *Conn) answerCensus(reads int) error {
	answer, _ := json.Marshal(Reader{c.nc.Opts.Name, c.node, reads})
	_, err := c.nc.Subscribe(censusSubject, func(msg *nats.Msg) { _ = msg.Respond(answer) })
	return err
}

// Census lists the other processes that reach the storage and answer within a second.
func (c *Conn) Census(ctx context.Context) ([]Reader, error) {
	answers, err := c.nc.SubscribeSync(nats.NewInbox())
	if err != nil {
		return nil, err
	}
	defer func() { _ = answers.Unsubscribe() }()
	if err := c.nc.PublishRequest(censusSubject, answers.Subject, nil); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, censusWait)
	defer cancel()
	var readers []Reader
	for {
		msg, err := answers.NextMsgWithContext(waiting)
		if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrNoResponders) {
			return readers, nil
		}
		if err != nil {
			return nil, err
		}
		var reader Reader
		if json.Unmarshal(msg.Data, &reader) == nil && reader.Node != c.node {
			readers = append(readers, reader)
		}
	}
}

// RaiseFormat makes a format the one that writers use, unless a running process could not read it.
func (c *Conn) RaiseFormat(ctx context.Context, format int) error {
	readers, err := c.Census(ctx)
	if err != nil {
		return err
	}
	for _, reader := range readers {
		if reader.Reads < format {
			return fmt.Errorf("a %s that reads only up to format %d is still running; upgrade it first", reader.Name, reader.Reads)
		}
	}
	return c.RaiseFormatAlone(ctx, format)
}

// RaiseFormatAlone is RaiseFormat for the only process that reaches the storage. It takes no census.
func (c *Conn) RaiseFormatAlone(ctx context.Context, format int) error {
	installation, revision, err := c.storedInstallation(ctx)
	if err != nil || installation.Format >= format {
		return err
	}
	installation.Format = format
	stored, _ := json.Marshal(installation)
	if err := c.Bucket(metaBucket).putAt(ctx, installationKey, stored, 0, revision); err != nil {
		return fmt.Errorf("raise the format: %w", err)
	}
	c.installation.Store(&installation)
	return nil
}
