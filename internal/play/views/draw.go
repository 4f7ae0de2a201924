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
	return encode(state, new(view.Public(state, version, name)))
}

// encode gives a game's views as JSON: the public one once, and each person's private part.
func encode(state *domain.State, public *protocol.View) *frames.Frame {
	frame := encodePublic(public)
	for seat, sitter := range state.Seats {
		if sitter.Bot == "" && sitter.Barred == "" {
			you := view.Private(state, seat)
			you.Move = nil
			encoded, _ := fastjson.Marshal(you)
			frame.Seats = append(frame.Seats, frames.Seat{Number: seat, Player: sitter.Player, You: encoded, Move: encodeMove(sitter.Move)})
		}
	}
	return frame
}

func encodePublic(public *protocol.View) *frames.Frame {
	frame := &frames.Frame{Version: public.Version, Final: public.Ending != nil, OpenChat: public.OpenChat(), PrivatePast: !public.ChatFrom.IsZero()}
	// A view holds nothing that JSON cannot.
	frame.Public, _ = fastjson.Marshal(public)
	return frame
}

func encodeMove(move *protocol.Move) []byte {
	if move == nil {
		return nil
	}
	encoded, _ := fastjson.Marshal(move)
	return encoded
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

// publicView gives a game's view with its names and labels. It runs under the partition's lock, so it reads nothing from the store:
// if something is not cached, it notes that in l and gives nil.
func (m *Model) publicView(fold *decider.Fold, l *lookUp) *protocol.View {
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
	return &public
}

// publish may fail or be lost: the gateway's next beat then shows that it is behind.
func (m *Model) publish(fold *decider.Fold, trace string) {
	game := fold.Key.ID
	if m.naming[game] {
		return
	}
	var missing lookUp
	if public := m.publicView(fold, &missing); public != nil {
		*m.watches.drawing(game) = drawingOf(fold)
		frame := encode(fold.State.(*domain.State), public)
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
	err = m.withView(ctx, question.Game, func(fold *decider.Fold, public *protocol.View) {
		if question.PublicOnly {
			frame = encodePublic(public)
			return
		}
		if question.Watch && !fold.State.Finished() {
			m.watches.renew(question.Game, time.Now())
		}
		// Moves may follow this frame, unless other gateways have been sent one.
		if last := m.watches.drawing(question.Game); last.records == 0 {
			*last = drawingOf(fold)
		}
		frame = encode(fold.State.(*domain.State), public)
	})
	return frame, err
}

func (m *Model) look(ctx context.Context, game string) (table protocol.View, err error) {
	err = m.withView(ctx, game, func(_ *decider.Fold, public *protocol.View) { table = *public })
	return table, err
}

// withView calls use once, with the partition locked, on a game as it is in the log now.
func (m *Model) withView(ctx context.Context, game string, use func(*decider.Fold, *protocol.View)) error {
	l := &lookUp{names: map[string]string{}}
	for {
		var public *protocol.View
		err := m.partition.Read(ctx, decider.GameKey(game), func(fold *decider.Fold) error {
			if public = m.publicView(fold, l); public != nil {
				use(fold, public)
			}
			return nil
		})
		if err != nil || public != nil {
			return err
		}
		if err := m.read(ctx, l); err != nil {
			return err
		}
	}
}
