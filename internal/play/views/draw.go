package views

import (
	"context"
	"maps"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

const nameTimeout = 5 * time.Second

// Draw gives the frame that a projector publishes for a state.
func Draw(state *domain.State, version int, name func(player string) string) *frames.Frame {
	return encode(state, view.Public(state, version, name))
}

// encode gives a game's views as JSON: the public one once, and each person's private part.
func encode(state *domain.State, public protocol.View) *frames.Frame {
	frame := &frames.Frame{Version: public.Version, Final: state.Finished(), OpenChat: public.OpenChat(), PrivatePast: !public.ChatFrom.IsZero()}
	// A view holds nothing that JSON cannot.
	frame.Public, _ = fastjson.Marshal(&public)
	for seat, sitter := range state.Seats {
		if sitter.Bot == "" && sitter.Barred == "" {
			you, _ := fastjson.Marshal(view.Private(state, seat))
			frame.Seats = append(frame.Seats, frames.Seat{Player: sitter.Player, You: you})
		}
	}
	return frame
}

// lookUp is what a frame needs from outside the partition: what is missing, and then what was read.
type lookUp struct {
	players  []string
	origin   *protocol.Origin
	names    map[string]string
	labels   protocol.SeatLabels
	labelled bool
}

func (m *Model) read(ctx context.Context, l *lookUp) error {
	names, err := m.names.Names(ctx, l.players)
	maps.Copy(l.names, names)
	if err == nil {
		l.labels, err = m.entrants.Labels(ctx, l.origin)
		l.labelled = true
	}
	return err
}

// draw gives a game's frame. It runs under the partition's lock, so it reads nothing from the store:
// if something is not cached, it notes that in l and gives nil.
func (m *Model) draw(fold *decider.Fold, l *lookUp) *frames.Frame {
	state, _ := fold.State.(*domain.State)
	labels, labelled := m.entrants.CachedLabels(state.Origin)
	if !labelled {
		labels, labelled = l.labels, l.labelled
	}
	l.players, l.origin = nil, state.Origin
	public := view.Public(state, fold.Version, func(player string) string {
		name, known := m.names.CachedName(player)
		if !known {
			name, known = l.names[player]
		}
		if !known {
			l.players = append(l.players, player)
		}
		return name
	})
	if l.players != nil || !labelled {
		return nil
	}
	public.Label(labels)
	m.namesakes.number(&public)
	return encode(state, public)
}

// publish may fail or be lost: the gateway's next beat then shows that it is behind.
func (m *Model) publish(fold *decider.Fold, trace string) {
	game := fold.Key.ID
	if m.naming[game] {
		return
	}
	var missing lookUp
	if frame := m.draw(fold, &missing); frame != nil {
		frame.At, frame.Trace = time.Now(), trace
		_ = frames.Publish(m.partition.Bus, game, frame)
		return
	}
	m.naming[game] = true
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), nameTimeout)
		defer cancel()
		err := m.read(ctx, &lookUp{players: missing.players, origin: missing.origin, names: map[string]string{}})
		m.partition.Locked(func() {
			delete(m.naming, game)
			if err == nil {
				m.publish(fold, trace)
			}
		})
	}()
}

func (m *Model) frame(ctx context.Context, question frames.Question) (frame *frames.Frame, err error) {
	l := &lookUp{names: map[string]string{}}
	for {
		err := m.partition.Read(ctx, decider.GameKey(question.Game), func(fold *decider.Fold) error {
			if question.Watch && !fold.State.Finished() {
				m.watches.renew(question.Game, time.Now())
			}
			frame = m.draw(fold, l)
			return nil
		})
		if err != nil || frame != nil {
			return frame, err
		}
		if err := m.read(ctx, l); err != nil {
			return nil, err
		}
	}
}
