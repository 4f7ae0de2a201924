package director

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// game is what a run knows to have been done for one table.
type game struct {
	id    string
	index int
	place rules.Place
	// A game with no person is held back until it is admitted.
	botsOnly, held, admitted bool
	// weighed says that its ballots are looked at: it has two people or more.
	weighed      bool
	queued, over bool

	// inherited may have been made, and may have ended, before this run began.
	inherited             bool
	paid, created, ending bool
	// paused is nil while it is unknown.
	paused *bool
	// prolonged counts the organisers' extensions that have been dealt with.
	prolonged int
	seated    []string
	// bars are those that the game has. They are nil while that is unknown.
	bars map[string]protocol.Bar
}

// A task sends one command to a game, or looks it up, and notes the outcome in it.
type (
	work func(context.Context, *run) error
	task struct {
		game *game
		work work
	}
)

func newGame(state *rules.State, index int, inherited bool) *game {
	g := &game{index: index, place: state.PlaceOf(index), inherited: inherited}
	g.id = rules.GameID(state.ID, g.place)
	people := 0
	for _, number := range state.Tables[index].Entrants {
		if state.Entrant(number).Bot == "" {
			people++
		}
	}
	g.botsOnly, g.weighed = people == 0, people >= 2 && state.RaisesFlags()
	if !inherited || !state.MayHaveBarred() {
		g.bars = map[string]protocol.Bar{}
	}
	if !inherited || state.Pauses == 0 {
		g.paused = new(false)
	}
	return g
}

// settled says that an organiser has given the table its result.
func (g *game) settled(state *rules.State) bool {
	return state.Tables[g.index].Status != protocol.TableOpen
}

// next is the first thing in which the game differs from what the log asks of it, or nil.
func (g *game) next(state *rules.State) work {
	paused := state.Status == protocol.TournamentPaused
	switch {
	case g.inherited:
		return g.lookUp
	case g.ending:
		return nil
	case g.settled(state):
		return g.abort
	case !g.created:
		return g.create(state)
	case g.paused == nil || *g.paused != paused:
		return g.setPaused(paused)
	}
	if bars := state.Bars(g.index); !g.botsOnly && (g.bars == nil || !maps.Equal(bars, g.bars)) {
		return g.setBars(bars)
	}
	if prolong := g.prolong(state); prolong != nil {
		return prolong
	}
	return g.reseat(state)
}

// lookUp finds out whether an earlier director has made the game, and whether it has ended.
func (g *game) lookUp(ctx context.Context, r *run) error {
	lastSeq, err := r.partition.Bus.LastSeq(ctx, decider.GameKey(g.id))
	if err != nil {
		return err
	}
	result, err := r.results.OfGame(ctx, g.id)
	if err != nil && !errors.Is(err, bus.ErrNotFound) {
		return err
	}
	g.inherited, g.created, g.ending = false, lastSeq > 0, err == nil
	if g.ending {
		r.hear(rules.ScoreOf(result))
	}
	return nil
}

func orderOf(command protocol.CommandType) protocol.Order {
	return protocol.Order{Command: protocol.Command{Type: command}}
}

// send gives the code of a refusal, or an error if the outcome is unknown.
func (g *game) send(ctx context.Context, r *run, order protocol.Order) (protocol.Code, error) {
	_, err := r.partition.Bus.Send(ctx, bus.GameCommand(g.id, "", order))
	if code := protocol.CodeOf(err); code != protocol.Unavailable {
		return code, nil
	}
	return "", err
}

func (g *game) create(state *rules.State) work {
	order := orderOf(protocol.Create)
	order.Table, order.Bars = state.NewTable(g.index), state.Bars(g.index)
	owner := state.Owner
	return func(ctx context.Context, r *run) error {
		if !g.paid {
			if err := budget.BuyTable(ctx, r.partition.Bus, owner, order.Table.Seated); err != nil {
				return err
			}
			g.paid = true
		}
		version, err := r.partition.Bus.Send(ctx, bus.GameCommand(g.id, "", order))
		if refused := protocol.CodeOf(err); refused != "" && refused != protocol.Unavailable {
			err = nil
			r.partition.Telemetry.Log.Error("a tournament's table can't be played; an organiser has to void or correct it",
				"tournament", r.key.ID, "round", g.place.Round, "table", g.place.Table, "code", refused)
		}
		// If it has moved on, a rival made it, and it may have ended unheard.
		g.created, g.inherited = err == nil, version > 1
		if len(order.Bars) > 0 {
			g.bars = nil // An earlier attempt may have made the game, with others.
		}
		return err
	}
}

func (g *game) abort(ctx context.Context, r *run) error {
	refused, err := g.send(ctx, r, orderOf(protocol.Abort))
	if refused == protocol.NotFound || refused == protocol.Parked {
		// No result will ever come from it.
		r.hear(rules.GameScore{Place: g.place, Ending: protocol.Aborted})
	}
	g.ending = err == nil
	return err
}

func (g *game) setPaused(paused bool) work {
	order := orderOf(protocol.Resume)
	if paused {
		order.Type = protocol.Pause
	}
	return func(ctx context.Context, r *run) (err error) {
		g.paused = nil
		if _, err = g.send(ctx, r, order); err == nil {
			g.paused = &paused
		}
		return err
	}
}

func (g *game) setBars(bars map[string]protocol.Bar) work {
	order := orderOf(protocol.SetBars)
	order.Bars = bars
	return func(ctx context.Context, r *run) (err error) {
		g.bars = nil
		if _, err = g.send(ctx, r, order); err == nil {
			g.bars = bars
		}
		return err
	}
}

// prolong passes on the next extension that concerns the table. Its ID gives it one effect.
func (g *game) prolong(state *rules.State) work {
	for ; g.prolonged < len(state.Prolonged) && !g.botsOnly; g.prolonged++ {
		number := state.Prolonged[g.prolonged]
		line := state.Audit[number-1]
		if line.At.UnixMilli() < state.Tables[g.index].SeatedAt || (line.Place != rules.Place{} && line.Place != g.place) {
			continue
		}
		order := orderOf(protocol.Prolong)
		order.ID, order.Seconds = "prolong-"+strconv.Itoa(number), line.Seconds
		return func(ctx context.Context, r *run) (err error) {
			if _, err = g.send(ctx, r, order); err == nil {
				g.prolonged++
			}
			return err
		}
	}
	return nil
}

// reseat gives a seat to the player who has claimed its entrant's new link.
func (g *game) reseat(state *rules.State) work {
	for _, number := range state.Tables[g.index].Entrants {
		e := state.Entrant(number)
		if e.Player == "" || e.Former == nil || slices.Contains(g.seated, e.Player) {
			continue
		}
		order, former := orderOf(protocol.Reseat), slices.Clone(e.Former)
		order.Player = e.Player
		return func(ctx context.Context, r *run) error {
			view, err := frames.View(ctx, r.partition.Bus, g.id)
			if err != nil {
				return err
			}
			at := slices.IndexFunc(view.Seats, func(seat protocol.Seat) bool {
				return seat.Player != order.Player && slices.Contains(former, seat.Player)
			})
			if at >= 0 && view.Playing() {
				order.Replaces = view.Seats[at].Player
				_, err = g.send(ctx, r, order)
				g.bars = nil // A reseat lifts the seat's bar.
			}
			if err == nil {
				g.seated = append(g.seated, order.Player)
			}
			return err
		}
	}
	return nil
}
