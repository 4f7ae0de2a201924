//go:build unix

package rig

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"hellapagos/internal/pipeline/bus"
)

// commandStreamsBytes is what the command streams reserve of a node's storage.
const commandStreamsBytes = 256 << 20

// shrinkCommandStreams lets a cluster start on a limit that a quick test can fill. The roles keep
// a stream that exists as it is.
func (c *Cluster) shrinkCommandStreams(ctx context.Context) error {
	if err := revive(ctx, c.Of(NATS)); err != nil {
		return err
	}
	options := c.BusOptions()
	nc, err := nats.Connect(options.URLs, nats.UserInfo(options.User, options.Password))
	if err != nil {
		return err
	}
	defer nc.Close()
	js, err := jetstream.New(nc)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	create := func(partition int) error {
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		_, err := js.CreateStream(ctx, jetstream.StreamConfig{
			Name: fmt.Sprintf("CMD_%02d", partition), Subjects: []string{fmt.Sprintf("cmd.%d.>", partition), fmt.Sprintf("sys.%d.>", partition)},
			Replicas: replicas, MaxBytes: c.StorageBytes / partitions / 2, Discard: jetstream.DiscardNew,
		})
		return err
	}
	for partition := range partitions {
		// The nodes may still be electing their leader.
		for err := create(partition); err != nil; err = create(partition) {
			if !bus.Pause(ctx, 100*time.Millisecond) {
				return err
			}
		}
	}
	return nil
}
