package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"hellapagos/internal/pipeline/rpc"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
)

// Installation is what is fixed at first start, and stored.
type Installation struct {
	// Format is the one that the stored data is in.
	Format     int `json:"format"`
	Partitions int `json:"partitions"`
}

// ErrUnusable marks a fault in set-up that trying again will not cure.
var ErrUnusable = errors.New("cannot use this NATS")

const installationSubject = "kv.meta.installation"

var installationQuery = rpc.Read[struct{}, Installation]{Name: "installation"}

// Install creates whatever streams are missing, waiting for JetStream if need be. It refuses
// data in a format newer than the given one, and leaves it untouched.
func (c *Conn) Install(ctx context.Context, replicas, format int) error {
	c.replicas = replicas
	for attempt := 1; ; attempt++ {
		err := c.install(ctx, format)
		if err == nil {
			break
		}
		if errors.Is(err, ErrUnusable) {
			return err
		}
		if attempt%5 == 0 {
			c.log.Warn("waiting for JetStream", "error", err)
		}
		if !Pause(ctx, 5*retryPause) {
			return fmt.Errorf("set up JetStream: %w", err)
		}
	}
	if err := c.answerCensus(format); err != nil {
		return err
	}
	describe := func(context.Context, struct{}) (Installation, error) { return c.Installation(), nil }
	_, err := rpc.Service{installationQuery.By(describe), quorumQuery.By(c.reachesQuorum)}.Start(c)
	return err
}

func (c *Conn) install(ctx context.Context, format int) error {
	if err := c.ensureStore(ctx); err != nil {
		return err
	}
	installation, _, err := c.storedInstallation(ctx)
	switch {
	case errors.Is(err, ErrNotFound):
		installation = Installation{Format: format, Partitions: defaultPartitions}
		stored, _ := json.Marshal(installation)
		_, err = c.Store().AppendAfter(ctx, installationSubject, stored, 0)
	case installation.Format > format:
		err = fmt.Errorf("%w: its data is in format %d, and this release reads up to format %d; run a newer release",
			ErrUnusable, installation.Format, format)
	}
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(8)
	for _, config := range topology(installation.Partitions, c.replicas) {
		group.Go(func() error { return c.ensure(ctx, config) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.installation.Store(&installation)
	return nil
}

func (c *Conn) storedInstallation(ctx context.Context) (installation Installation, revision uint64, err error) {
	stored, err := c.Store().Last(ctx, installationSubject)
	if err == nil && (json.Unmarshal(stored.Data, &installation) != nil || installation.Partitions < 1) {
		err = fmt.Errorf("%w: its installation record is damaged", ErrUnusable)
	}
	return installation, stored.Seq, err
}

// ensureStore goes by the replicas that the installation has, whatever was asked for this time.
func (c *Conn) ensureStore(ctx context.Context) error {
	if err := c.ensure(ctx, storeConfig(c.replicas)); err != nil {
		return err
	}
	store, err := c.Stream(storeStream).handle(ctx)
	if err != nil {
		return err
	}
	stored := store.CachedInfo().Config.Replicas
	if stored < c.replicas {
		c.log.Warn("the streams keep the replicas of the first start; to change them, back up and restore", "replicas", stored, "asked", c.replicas)
	}
	c.replicas = stored
	return nil
}

// The server's codes for a stream that it will never create as asked.
const (
	codeNoStorage         jetstream.ErrorCode = 10047
	codeReplicasNoCluster jetstream.ErrorCode = 10074
	codeSubjectsOverlap   jetstream.ErrorCode = 10065
)

// ensure never changes a stream that exists: an operator may have tuned it.
func (c *Conn) ensure(ctx context.Context, config jetstream.StreamConfig) error {
	_, err := c.Stream(config.Name).handle(ctx)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		_, err = c.js.CreateStream(ctx, config)
	}
	if err == nil {
		return nil
	}
	switch errorCode(err) {
	case codeNoStorage, codeReplicasNoCluster, codeSubjectsOverlap,
		jetstream.JSErrCodeJetStreamNotEnabled, jetstream.JSErrCodeJetStreamNotEnabledForAccount:
		return fmt.Errorf("%w: stream %s: %w", ErrUnusable, config.Name, err)
	default:
		return fmt.Errorf("stream %s: %w", config.Name, err)
	}
}

// Discover waits until a coordinator or projector has told of the installation. It is for a
// gateway, which has no access to JetStream.
func (c *Conn) Discover(ctx context.Context) error {
	for {
		installation, err := installationQuery.Ask(ctx, c, struct{}{})
		if err == nil {
			c.installation.Store(&installation)
			return nil
		}
		if !Pause(ctx, 250*time.Millisecond) {
			return ctx.Err()
		}
	}
}

// Installation is zero until Install or Discover has returned.
func (c *Conn) Installation() Installation {
	if installation := c.installation.Load(); installation != nil {
		return *installation
	}
	return Installation{}
}

// Partitions is how many partitions there are.
func (c *Conn) Partitions() int { return c.Installation().Partitions }

// PartitionOf is the partition that an ID names. Stored data depends on it, so it never changes.
func (c *Conn) PartitionOf(id string) int {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(id))
	return int(hash.Sum32() % uint32(max(c.Partitions(), 1))) //nolint:gosec // a small positive count
}
