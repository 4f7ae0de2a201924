package bus

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Cut is where the results and each event stream ended at one instant. Streams are copied one after
// another, and without it a tournament could have counted a game that its copy holds unfinished.
type Cut map[string]uint64

// LastSeq has no bound for a stream that is copied as it is found.
func (c Cut) LastSeq(stream string) uint64 {
	if seq, bounded := c[stream]; bounded {
		return seq
	}
	return math.MaxUint64
}

// CutNow holds every write that has been acknowledged. Its instant is the newest of those, by NATS's clock.
func (c *Conn) CutNow(ctx context.Context) (Cut, error) {
	cut := Cut{}
	var instant time.Time
	for _, name := range LastingStreams(c.Partitions()) {
		if name == chatStream || name == storeStream {
			continue
		}
		stream, err := c.js.Stream(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("stream %s: %w", name, err)
		}
		state := stream.CachedInfo().State
		cut[name] = state.LastSeq
		if state.LastTime.After(instant) {
			instant = state.LastTime
		}
	}
	// The streams that were asked first may have taken more before that instant.
	for name := range cut {
		for {
			next, err := c.Stream(name).messageAfter(ctx, cut[name])
			if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && next.Time.After(instant) {
				break
			}
			if err != nil {
				return nil, fmt.Errorf("stream %s: %w", name, err)
			}
			cut[name] = next.Seq
		}
	}
	return cut, nil
}
