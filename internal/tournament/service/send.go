package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/listing"
	"hellapagos/internal/tournament/rules"
)

// CommandOf wraps an order for the bus. With no player it is the service's own.
func CommandOf(id, by string, order rules.Order) bus.Command {
	command := bus.Command{Key: rules.Log(id), System: by == "", By: by, ID: order.ID, Type: string(order.Type)}
	if by != "" {
		command.ID = cmp.Or(order.ID, ids.New())
	}
	command.Essential = order.Type == protocol.DoCancel || order.Type == rules.Moderate
	order.ID = ""
	command.Body = order.Encode()
	return command
}

// OrderOf leaves out people's words, which no erasure could reach on the command stream.
func OrderOf(command protocol.TournamentCommand) rules.Order {
	command.Text, command.Reason, command.Password, command.Answer = "", "", "", ""
	return rules.Order{TournamentCommand: command}
}

// Accepted gives the version that a player's command was stored at, if it was.
func (t *Tournament) Accepted(by, commandID string) (version int, accepted bool) {
	t.View(func(*rules.State) { version, accepted = t.fold.Answers.To(by, commandID) })
	return version, accepted
}

// Check gives the refusal that an order would get now, without sending it.
func (t *Tournament) Check(by string, order rules.Order) (err error) {
	t.View(func(state *rules.State) {
		if _, accepted := t.fold.Answers.To(by, order.ID); !accepted {
			_, err = state.Decide(decider.Command{By: by, System: by == "", Body: order.Encode(), Now: time.Now()})
		}
	})
	return err
}

// WouldChange says whether an order of the service's own would cause any event now.
func (t *Tournament) WouldChange(order rules.Order) (would bool) {
	t.View(func(state *rules.State) {
		caused, _ := state.Decide(decider.Command{System: true, Body: order.Encode(), Now: time.Now()})
		would = len(caused) > 0
	})
	return would
}

// Send gives the version at which an order was stored, or its refusal.
func (t *Tournament) Send(ctx context.Context, by string, order rules.Order) (int, error) {
	return t.SendStaged(ctx, by, order, vault.NewStage())
}

// SendStaged is a Send for an order that has values to store first.
func (t *Tournament) SendStaged(ctx context.Context, by string, order rules.Order, stage *vault.Stage) (int, error) {
	// The coordinator keeps no finished log in memory, and would read all of this one again to refuse it.
	var finished bool
	t.View(func(state *rules.State) { finished = state.Finished() })
	if finished {
		if err := t.Check(by, order); err != nil {
			return 0, err
		}
	}
	return stage.Send(ctx, t.service.Bus, CommandOf(t.ID, by, order))
}

// settleTimeout is how long an answer waits for a command's effects. They follow whether it waits or not.
const settleTimeout = 2 * time.Second

// Settle waits a moment for the effects of the commands so far, so that their sender's next read shows them.
func (t *Tournament) Settle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	_ = reactor.Settle(ctx, t.service.Bus, rules.Log(t.ID))
}

// Opening makes the reactor's work for an event of a tournament, which it opens first.
func Opening[Event any](s *Service, work func(context.Context, *Tournament, reactor.Cause[Event]) error) func(context.Context, reactor.Cause[Event]) error {
	return func(ctx context.Context, cause reactor.Cause[Event]) error {
		t, err := s.OpenFold(ctx, cause.ID)
		if err != nil {
			return err
		}
		return work(ctx, t, cause)
	}
}

// parkedWait is how long the reactor waits for an operator to repair a log.
const parkedWait = 10 * time.Minute

// ForEachOf does some work for each tournament of a player's. If one is parked, the rest are done, and the
// task is put off: so it is not forgotten, and no request waits for it.
func ForEachOf(ctx context.Context, conn *bus.Conn, player string, work func(tournament string) error) error {
	tournaments, err := listing.Of(ctx, conn, player)
	var later error
	for _, id := range tournaments {
		if failed := work(id); protocol.CodeOf(failed) == protocol.Parked {
			later = reactor.LaterError{At: time.Now().Add(parkedWait)}
		} else {
			err = errors.Join(err, failed)
		}
	}
	return cmp.Or(err, later)
}
