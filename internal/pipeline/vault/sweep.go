package vault

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

const (
	sweepInterval = 2 * time.Second
	// lateWrites is how long after a stage has expired one of its writes may still be on the way.
	lateWrites   = 2 * time.Second
	sweepsAtOnce = 32
)

// Sweep shreds the staged values whose command can no longer be accepted, until ctx ends.
func Sweep(ctx context.Context, conn *bus.Conn) error {
	for bus.Tick(ctx, sweepInterval) {
		if err := sweepExpired(ctx, conn); err != nil && ctx.Err() == nil {
			conn.Logger().Debug("some staged values are not swept yet", "error", err)
		}
	}
	return nil
}

func sweepExpired(ctx context.Context, conn *bus.Conn) error {
	var sweeps errgroup.Group
	sweeps.SetLimit(sweepsAtOnce)
	err := stages(conn).Each(ctx, "*", 0, func(id string, data []byte, _ uint64) error {
		var note staged
		if json.Unmarshal(data, &note) == nil && time.Since(note.Expires) > lateWrites {
			sweeps.Go(func() error { return sweep(ctx, conn, id, note) })
		}
		return nil
	})
	return errors.Join(err, sweeps.Wait())
}

// sweep asks the coordinator, and not the log, because the command may still wait on its stream. The
// question queues behind it, and expires with it: so it is answered as a repeat if the stage was accepted,
// and as expired only once the command would be too.
func sweep(ctx context.Context, conn *bus.Conn, id string, note staged) error {
	_, err := conn.Send(ctx, bus.Command{Key: note.Log, System: true, Essential: true, ID: id, Type: "sweep", Body: []byte(`"sweep"`), Expires: note.Expires})
	switch protocol.CodeOf(err) {
	case "":
	case protocol.Expired, protocol.NotFound: // The latter is a pruned game's answer.
		for _, subject := range note.Subjects {
			if err := (Bucket{stream: conn.Store()}).Shred(ctx, subject); err != nil {
				return err
			}
		}
	default:
		return err
	}
	return stages(conn).Delete(ctx, id)
}
