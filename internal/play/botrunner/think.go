package botrunner

import (
	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// think gives a bot's move. If its strategy panics, the seat takes the default move and the other tables play on.
func (r *Runner) think(player *bot.Bot, seen protocol.View, seed uint64) (move protocol.Command) {
	defer func() {
		if cause := recover(); cause != nil {
			r.log.Error("a bot's strategy failed, so it takes the default move", "game", seen.Game, "seat", seen.You.Seat, "panic", cause)
			move = defaultMove(seen)
		}
	}()
	move, _ = player.Move(seen, seed)
	return move
}

// defaultMove is what a missed move would do. A missed boarding ballot names nobody, which no command can
// say, so there it has no type and the deadline decides.
func defaultMove(seen protocol.View) protocol.Command {
	switch me := seen.Seats[seen.You.Seat]; seen.Phase {
	case protocol.PhaseChoose:
		return protocol.Command{Type: protocol.Choose, Step: &seen.Step, Actions: []protocol.Action{ruleset.MissedChoice(me.Water, me.Food)}}
	case protocol.PhaseVote:
		return protocol.Command{Type: protocol.Vote, Step: &seen.Step}
	default:
		return protocol.Command{}
	}
}

// queueRemark has a bot say something about its move now and then, and always that it has been talked round.
func (r *Runner) queueRemark(j *job, move protocol.Command) {
	seen := j.seen
	defer func() {
		if cause := recover(); cause != nil {
			r.log.Error("a bot's remark failed", "game", seen.Game, "seat", seen.You.Seat, "panic", cause)
		}
	}()
	command, speaks := bot.Remark(seen, move, j.seed)
	if j.sent > 0 {
		command, speaks = bot.Announce(seen, move.Expel), true
	}
	if speaks {
		command.ID = j.commandID()
		select {
		case r.remarks <- remark{seen.Game, seen.Seats[seen.You.Seat].Player, command}:
		default:
		}
	}
}
