package bus

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// restoringStream is empty, and exists from the start of a restore to its end.
const restoringStream = "RESTORING"

// settlePatience is how long a restore waits for missing nodes.
const settlePatience = 30 * time.Second

// The server's codes for a cluster that cannot place a stream just now.
const (
	codeNoPeers  jetstream.ErrorCode = 10005
	codeNoLeader jetstream.ErrorCode = 10008
)

// ErrNotEmpty is BeginRestore's refusal of an installation that has been used.
var ErrNotEmpty = errors.New("it already holds players or games; restore into an empty one")

// BeginRestore clears an installation that no process is using, if it has no player and no game, or only
// what an unfinished restore has left. It refuses any other.
func (c *Conn) BeginRestore(ctx context.Context, replicas int) error {
	readers, err := c.Census(ctx)
	if err != nil {
		return err
	}
	if len(readers) > 0 {
		return fmt.Errorf("a %s is running there; stop every role first", readers[0].Name)
	}
	if _, err = c.js.Stream(ctx, restoringStream); errors.Is(err, jetstream.ErrStreamNotFound) {
		if err = c.RequireUnused(ctx); err == nil {
			err = c.createOnceSettled(ctx, func() error {
				_, err := c.js.CreateStream(ctx, streamConfig(restoringStream, replicas, "restoring"))
				return err
			})
		}
	}
	if err != nil {
		return err
	}
	return c.DeleteStreams(ctx)
}

// createOnceSettled waits for the nodes that a new stream needs. In a cluster that has just started, they come and go.
func (c *Conn) createOnceSettled(ctx context.Context, create func() error) error {
	for began := time.Now(); ; {
		err := create()
		if code := errorCode(err); code != codeNoPeers && code != codeNoLeader || time.Since(began) > settlePatience {
			return err
		}
		c.log.Warn("waiting for NATS nodes", "error", err)
		if !Pause(ctx, time.Second) {
			return err
		}
	}
}

// RequireUnused gives ErrNotEmpty once anything has been stored.
func (c *Conn) RequireUnused(ctx context.Context) error {
	for _, name := range LastingStreams(defaultPartitions) {
		extent, err := c.Stream(name).Extent(ctx)
		if err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
			return err
		}
		if name == storeStream && extent.Messages > 0 {
			own, err := c.countOwnValues(ctx)
			if err != nil {
				return err
			}
			extent.Messages -= min(own, extent.Messages)
		}
		if extent.Messages > 0 {
			return ErrNotEmpty
		}
	}
	return nil
}

// SiteKeysBucket is the vault's bucket for the one value that a site stores as it first starts.
const SiteKeysBucket = "site-keys"

// countOwnValues counts what the store holds before anyone has come: the installation's record, and the site's keys.
func (c *Conn) countOwnValues(ctx context.Context) (uint64, error) {
	_, err := c.Store().Last(ctx, "kv."+SiteKeysBucket+".*")
	if errors.Is(err, ErrNotFound) {
		return 1, nil
	}
	return 2, err
}

// EndRestore lets the installation be used.
func (c *Conn) EndRestore(ctx context.Context) error { return c.js.DeleteStream(ctx, restoringStream) }

// RequireNoRestore refuses an installation that holds only part of a backup. It waits for JetStream if need be.
func (c *Conn) RequireNoRestore(ctx context.Context) error {
	for {
		_, err := c.js.Stream(ctx, restoringStream)
		switch {
		case errors.Is(err, jetstream.ErrStreamNotFound):
			return nil
		case err == nil:
			return errors.New("a restore has not finished here; wait for it, or run it again")
		case !Pause(ctx, retryPause):
			return fmt.Errorf("look for an unfinished restore: %w", err)
		}
	}
}
