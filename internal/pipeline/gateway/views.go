package gateway

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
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
	wake := make(chan struct{}, 1)
	v, err := g.hub.watch(ctx, game, "", func() { Wake(wake) })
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
		case <-wake:
		case <-ctx.Done():
		}
	}
}

// watchOnLine opens a line, which pushes whenever the table has news.
func (g *Gateway) watchOnLine(r *http.Request, game string) (*line, *viewer, error) {
	l, err := g.openLine(CallerOf(r.Context()))
	if err != nil {
		return nil, nil, err
	}
	v, err := g.hub.watch(r.Context(), game, l.caller.ID, l.push)
	if err != nil {
		g.streams.close(l.stream)
	}
	return l, v, err
}

// ServeTableEvents answers with a table's views and chat, as server-sent events. The stream outlives the call.
func (g *Gateway) ServeTableEvents(w http.ResponseWriter, r *http.Request, game string) error {
	l, v, err := g.watchOnLine(r, game)
	if err != nil {
		return err
	}
	l.startEvents(w, r, func(events Events) error {
		return v.deliver(func(frame *bus.Frame) error {
			return events.send("view", strconv.Itoa(frame.Version), func(buffer []byte) []byte {
				return frame.AppendView(buffer, v.player)
			})
		}, func(message []byte) error { return events.Send("chat", "", message) })
	}, func() { g.hub.remove(v) })
	return nil
}
