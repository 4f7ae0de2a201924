package tables

import (
	"context"
	"time"

	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

const (
	maxCommandIDBytes = 128
	// joinAttempts is more than a table has seats: each recheck means that someone else sat down.
	joinAttempts = 16
)

// command carries a command out, within the caller's storage budget.
func (r *Routes) command(ctx context.Context, caller gateway.Caller, game string, command protocol.Command) (version int, err error) {
	carryOut := func() (err error) {
		version, err = r.carryOut(ctx, caller, game, command)
		return err
	}
	switch command.Type {
	case protocol.Leave:
		err = carryOut()
	case protocol.AddBot:
		err = r.Gateway.Budget.Buy(ctx, caller.Payer(), budget.SeatBytes, carryOut)
	default:
		err = r.Gateway.Budget.Use(caller.Payer(), budget.CommandBytes+int64(len(command.Text)), carryOut)
	}
	return version, err
}

func (r *Routes) carryOut(ctx context.Context, caller gateway.Caller, game string, command protocol.Command) (int, error) {
	if len(command.ID) > maxCommandIDBytes {
		return 0, protocol.Refuse(protocol.Malformed, "a command's id holds at most %d bytes", maxCommandIDBytes)
	}
	if err := refuseStrayFields(command); err != nil {
		return 0, err
	}
	if command.ID == "" {
		command.ID = ids.New()
	}
	switch command.Type {
	case protocol.Say:
		return r.chat.Say(ctx, caller, game, command)
	case protocol.Join:
		return r.join(ctx, caller, game, command)
	case protocol.Leave, protocol.AddBot, protocol.Remove, protocol.Configure, protocol.Start,
		protocol.Choose, protocol.Vote, protocol.Board, protocol.Pause, protocol.Resume, protocol.ClaimHost:
		return r.send(ctx, caller, game, protocol.Order{Command: command})
	default:
		return 0, protocol.Refuse(protocol.Malformed, "unknown command type %.40q", command.Type)
	}
}

func (r *Routes) send(ctx context.Context, caller gateway.Caller, game string, order protocol.Order) (int, error) {
	began := time.Now()
	version, err := r.Gateway.Bus.Send(ctx, bus.GameCommand(game, caller.ID, order))
	r.Gateway.NoteMove(game, time.Since(began))
	return version, err
}

// join compares names here, as the log holds none, and leaves the verdict to the rules.
func (r *Routes) join(ctx context.Context, caller gateway.Caller, game string, command protocol.Command) (int, error) {
	for range joinAttempts {
		table, err := frames.View(ctx, r.Gateway.Bus, game)
		if err != nil {
			return 0, err
		}
		order := protocol.Order{Command: command}
		for _, seat := range table.Seats {
			if seat.Name != "" && names.Alike(seat.Name, caller.Name) {
				order.Namesakes = append(order.Namesakes, seat.Player)
			} else {
				order.Distinct = append(order.Distinct, seat.Player)
			}
		}
		if version, err := r.send(ctx, caller, game, order); protocol.CodeOf(err) != protocol.Recheck {
			return version, err
		}
	}
	return 0, protocol.Refuse(protocol.Unavailable, "people keep coming and going at this table; try again")
}
