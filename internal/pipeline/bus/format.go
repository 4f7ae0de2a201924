package bus

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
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

// AwaitOlderGone returns once no process of a format before the given one is running, or someone else
// has raised the stored format. Such a process looks at the format only as it starts, and would misread what follows.
func (c *Conn) AwaitOlderGone(ctx context.Context, format int) error {
	var logged string
	for {
		older, err := c.findOlder(ctx, format)
		if err == nil && older == "" {
			return nil
		}
		if older != "" && older != logged {
			c.log.Info("waiting for the earlier release to stop, before the data is migrated", "running", older)
			logged = older
		}
		if !Pause(ctx, retryPause) {
			return ctx.Err()
		}
	}
}

// findOlder names a role that still runs in an earlier format, or gives "".
func (c *Conn) findOlder(ctx context.Context, format int) (role string, _ error) {
	var olderGateway atomic.Bool
	stop, err := c.subscribe(gatewayBeat, func(beat []byte) {
		if theirs, _ := strconv.Atoi(string(beat)); theirs < format {
			olderGateway.Store(true)
		}
	})
	if err != nil {
		return "", err
	}
	defer stop()
	readers, err := c.Census(ctx)
	if err != nil {
		return "", err
	}
	// A process that is frozen or cut off answers no census, and may still hold a partition.
	lease, noLease := c.Stream(leaseStream).Last(ctx, "lease.>")
	installation, _, err := c.storedInstallation(ctx)
	if err != nil || installation.Format >= format {
		return "", err
	}
	for _, reader := range readers {
		if reader.Reads < format {
			return cmp.Or(reader.Name, "unnamed"), nil
		}
	}
	switch {
	case olderGateway.Load():
		return "gateway", nil
	case noLease == nil:
		return strings.Split(lease.Subject, ".")[1], nil
	case errors.Is(noLease, ErrNotFound):
		return "", nil
	}
	return "", noLease
}

// Migrate brings the stored data to a format, unless it is there. No older process may be running.
// migrate can be cut short, and may run in two processes at once.
func (c *Conn) Migrate(ctx context.Context, format int, migrate func(context.Context) error) error {
	installation, revision, err := c.storedInstallation(ctx)
	if err == nil && installation.Format < format {
		c.log.Info("migrating the data; earlier releases will refuse it", "from", installation.Format, "to", format)
		if err := errors.Join(c.allowAtomicWrites(ctx), migrate(ctx)); err != nil {
			return fmt.Errorf("migrate the data to format %d: %w", format, err)
		}
		installation.Format = format
		stored, _ := json.Marshal(installation)
		_, err = c.Store().AppendAfter(ctx, installationSubject, stored, revision)
	}
	if errors.Is(err, ErrConflict) {
		return c.Migrate(ctx, format, migrate)
	}
	if err == nil {
		c.installation.Store(&installation)
	}
	return err
}

// allowAtomicWrites gives the store of an older format what a new one is created with.
func (c *Conn) allowAtomicWrites(ctx context.Context) error {
	store, err := c.js.Stream(ctx, storeStream)
	if err != nil {
		return err
	}
	config := store.CachedInfo().Config
	config.AllowAtomicPublish = true
	_, err = c.js.UpdateStream(ctx, config)
	return err
}
