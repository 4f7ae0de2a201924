package gateway

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"hellapagos/internal/bus"
	"hellapagos/internal/ids"
	"hellapagos/internal/protocol"
)

// versionWait is how long a request for a version that does not exist yet is held.
const versionWait = 3 * time.Second

// Frame is a table's frame as it is in the log now. If that is older than minVersion it waits
// briefly for a newer one, and then gives what there is.
func (g *Gateway) Frame(ctx context.Context, game string, minVersion int) (*bus.Frame, error) {
	if !ids.Valid(game) {
		return nil, protocol.Refuse(protocol.NotFound, "no such game")
	}
	frame, err := bus.FrameQuery.AskOwner(ctx, g.Bus, g.Bus.PartitionOf(game), bus.FrameQuestion{Game: game})
	if err != nil || frame.Version >= minVersion {
		return frame, err
	}
	v, err := g.hub.watch(ctx, game, "")
	if err != nil {
		return nil, err
	}
	defer g.hub.remove(v)
	ctx, cancel := context.WithTimeout(ctx, versionWait)
	defer cancel()
	for {
		_ = v.deliver(func(newer *bus.Frame) error { frame = newer; return nil }, func([]byte) error { return nil })
		if frame.Version >= minVersion || ctx.Err() != nil {
			return frame, nil
		}
		select {
		case <-v.wake:
		case <-ctx.Done():
		}
	}
}

// ServeTableEvents answers with a table's views and chat, as server-sent events.
func (g *Gateway) ServeTableEvents(w http.ResponseWriter, r *http.Request, game string) error {
	v, err := g.hub.watch(r.Context(), game, CallerOf(r.Context()).ID)
	if err != nil {
		return err
	}
	defer g.hub.remove(v)
	return g.ServeEvents(w, r, v.wake, func(events Events) error {
		return v.deliver(func(frame *bus.Frame) error {
			return events.send("view", strconv.Itoa(frame.Version), func(buffer []byte) []byte {
				return frame.AppendView(buffer, v.player)
			})
		}, func(message []byte) error { return events.Send("chat", "", message) })
	})
}
