package tables

import (
	"context"
	"maps"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

const (
	// watchFor lets a gateway miss a few of its beats.
	watchFor = 10 * bus.WatchInterval
	// nameTimeout bounds how long a name that is not cached holds up the partition.
	nameTimeout = time.Second
)

// watches knows which tables a gateway follows. The rest, such as most of a tournament's bot
// tables, are never drawn.
type watches struct {
	until map[string]time.Time
	// allUntil covers the time that gateways need to tell a new owner what they follow.
	allUntil time.Time
	sweptAt  time.Time
}

func newWatches() watches { return watches{until: map[string]time.Time{}} }

func (w *watches) takeOver() { w.allUntil = time.Now().Add(3 * bus.WatchInterval) }

func (w *watches) renew(game string, now time.Time) { w.until[game] = now.Add(watchFor) }

func (w *watches) has(game string) bool {
	now := time.Now()
	if now.Sub(w.sweptAt) > watchFor {
		w.sweptAt = now
		maps.DeleteFunc(w.until, func(_ string, until time.Time) bool { return now.After(until) })
	}
	return now.Before(w.until[game]) || now.Before(w.allUntil)
}

// Draw gives the frame that a projector publishes for a state.
func Draw(state *domain.State, version int, name func(player string) string) *bus.Frame {
	frame, _ := drawInto(nil, state, version, name)
	return frame
}

// drawInto encodes a game's views: the public one once, and each person's private part. The
// frame's parts lie in the buffer that it gives back.
func drawInto(buffer []byte, state *domain.State, version int, name func(player string) string) (*bus.Frame, []byte) {
	public := view.Public(state, version, name)
	buffer = public.AppendJSON(buffer[:0])
	frame := &bus.Frame{
		Version: version, Final: state.Finished(), Public: buffer, Seats: make([]bus.FrameSeat, 0, len(state.Seats)),
		OpenChat: state.Settings.Public || state.Origin != nil && state.Origin.Kind == protocol.OriginTournament,
	}
	for seat, sitter := range state.Seats {
		if start := len(buffer); sitter.Bot == "" {
			buffer = view.Private(state, seat).AppendJSON(buffer)
			frame.Seats = append(frame.Seats, bus.FrameSeat{Player: sitter.Player, You: buffer[start:]})
		}
	}
	return frame, buffer
}

// draw gives a frame that is good until the next is drawn on the same canvas.
func (m *Model) draw(fold *decider.Fold, canvas *[]byte) (frame *bus.Frame, failure error) {
	state, _ := fold.State.(*domain.State)
	frame, *canvas = drawInto(*canvas, state, fold.Version, func(player string) string {
		name, cached := m.players.CachedName(player)
		if !cached && failure == nil {
			ctx, cancel := context.WithTimeout(context.Background(), nameTimeout)
			defer cancel()
			name, failure = m.players.Name(ctx, player)
		}
		return name
	})
	return frame, failure
}

// publish may fail or be lost: the gateway's next beat then shows that it is behind.
func (m *Model) publish(fold *decider.Fold, trace string) {
	if frame, err := m.draw(fold, &m.canvas); err == nil {
		frame.At, frame.Trace = time.Now(), trace
		_ = m.partition.Bus.PublishFrame(fold.Key.ID, frame)
	}
}

func (m *Model) frame(ctx context.Context, question bus.FrameQuestion) (frame *bus.Frame, err error) {
	err = m.partition.Read(ctx, gameKey(question.Game), func(fold *decider.Fold) (err error) {
		if question.Watch && !fold.State.Finished() {
			m.watches.renew(question.Game, time.Now())
		}
		frame, err = m.draw(fold, new([]byte))
		return err
	})
	return frame, err
}

func (m *Model) watch(_ context.Context, versions map[string]int) (ended []string, _ error) {
	m.partition.Locked(func() {
		now := time.Now()
		for game, version := range versions {
			fold := m.partition.Live(gameKey(game))
			if fold == nil {
				ended = append(ended, game)
				continue
			}
			if m.watches.renew(game, now); fold.Version > version {
				m.publish(fold, "")
			}
		}
	})
	return ended, nil
}
