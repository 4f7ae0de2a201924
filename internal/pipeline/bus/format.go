package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	censusSubject = "beat.census"
	censusWait    = time.Second
)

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

// RaiseFormat makes a format the one that writers use from their next start, unless a process
// that is running could not read it.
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
	meta := c.Bucket("meta")
	stored, revision, err := meta.Get(ctx, installationKey)
	var installation Installation
	if err == nil {
		err = json.Unmarshal(stored, &installation)
	}
	if err != nil || installation.Format >= format {
		return err
	}
	installation.Format = format
	stored, _ = json.Marshal(installation)
	if err = meta.Update(ctx, installationKey, stored, 0, revision); err == nil {
		c.installation.Store(&installation)
	}
	return err
}
