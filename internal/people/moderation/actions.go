package moderation

import (
	"cmp"
	"context"
	"strings"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const longestBan = 10 * 365 * 24 * time.Hour

// Action is about a player or, to unlist and relist, a tournament.
type Action struct {
	Type       sanction.Action `json:"type" enum:"ban,unban,hide_name,show_name,unlist,relist"`
	Player     string          `json:"player,omitempty"`
	Tournament string          `json:"tournament,omitempty"`
	Reason     string          `json:"reason,omitempty" doc:"Up to 500 characters. A ban needs one, and the player is told it"`
	Seconds    int64           `json:"seconds,omitempty" doc:"ban: how long, up to ten years; without it, for good"`
}

// LogLine is an action that was taken.
type LogLine struct {
	Type       sanction.Action `json:"type"`
	At         time.Time       `json:"at"`
	By         protocol.Person `json:"by" doc:"Empty for the operator"`
	About      protocol.Person `json:"about,omitzero"`
	Tournament string          `json:"tournament,omitempty"`
	Reason     string          `json:"reason,omitempty"`
	Until      time.Time       `json:"until,omitzero"`
}

// Act puts an action in its subject's log, and waits for its effects. by is empty for the operator.
func (s *Service) Act(ctx context.Context, by string, action Action) error {
	reason, err := cleanReason(action.Reason)
	if err := cmp.Or(err, s.checkAction(ctx, by, action)); err != nil {
		return err
	}
	subject, stage := cmp.Or(action.Player, action.Tournament), vault.NewStage()
	line := sanction.Acted{Action: action.Type, At: time.Now().UTC(), By: by}
	if action.Seconds > 0 {
		line.Until = line.At.Add(time.Duration(action.Seconds) * time.Second)
	}
	if reason != "" {
		words := []byte(reason)
		if action.Player != "" {
			if words, err = s.players.Seal(ctx, subject, reason); err != nil {
				return err
			}
		}
		line.Reason = stage.ID
		stage.Add(sanction.Reasons(s.conn).Value(subject+"."+line.Reason, words, 0))
	}
	return s.players.Order(ctx, subject, sanction.Order{Act: &line}, stage)
}

func (s *Service) checkAction(ctx context.Context, by string, action Action) error {
	onTournament := action.Type.IsOnTournament()
	switch {
	case onTournament != (action.Tournament != "") || onTournament == (action.Player != ""):
		return protocol.Refuse(protocol.Malformed, "unlist and relist take a tournament, and every other action a player")
	case action.Seconds != 0 && (action.Type != sanction.Ban || action.Seconds < 0 || action.Seconds > int64(longestBan/time.Second)):
		return protocol.Refuse(protocol.BadOption, "only a ban has a length, from a second to ten years")
	case onTournament:
		return s.checkTournament(ctx, action.Tournament)
	case action.Type == sanction.Ban && by != "" && strings.TrimSpace(action.Reason) == "":
		return protocol.Because("blank", "field", "text").Refuse(protocol.Malformed, "a ban needs a reason")
	}
	target, err := s.players.Existing(ctx, action.Player)
	if err == nil && target.Moderator && by != "" && action.Type == sanction.Ban {
		return protocol.Because("moderator_ban").Refuse(protocol.Forbidden, "only the operator may ban a moderator")
	}
	return err
}

// Handlers end each timed ban, and erase the reports by and about an erased player.
func (s *Service) Handlers() []reactor.Handler {
	isTimed := func(line *sanction.Acted) bool { return !line.Until.IsZero() }
	return []reactor.Handler{reactor.When("end-ban", isTimed, s.endBan), account.OnErasure("reports", s.eraseReports)}
}

// endBan leaves it to the log to pass over a ban that was lifted or replaced.
func (s *Service) endBan(ctx context.Context, ban reactor.Cause[*sanction.Acted]) error {
	if time.Now().Before(ban.Event.Until) {
		return reactor.LaterError{At: ban.Event.Until}
	}
	_, err := s.conn.Send(ctx, sanction.Command(ban.ID, "", sanction.Order{EndBan: ban.Event.Until}))
	return err
}
