package moderation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/changes"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const longestBan = 10 * 365 * 24 * time.Hour

// Action is about one of a player, a tournament and a season.
type Action struct {
	Type       sanction.Action `json:"type" enum:"ban,unban,hide_name,show_name,unrate,rerate,unlist,relist,take_down,put_back,feature,unfeature,close_report,reopen_report"`
	Player     string          `json:"player,omitempty"`
	Tournament string          `json:"tournament,omitempty"`
	Season     string          `json:"season,omitempty" doc:"take_down, put_back"`
	Reason     string          `json:"reason,omitempty" doc:"Up to 500 characters. A ban needs one, and the player is told it"`
	Seconds    int64           `json:"seconds,omitempty" doc:"ban: how long, up to ten years; without it, for good"`
	Ban        int             `json:"ban,omitempty" doc:"unban: lifts only the ban whose log line has this number"`
	Report     string          `json:"report,omitempty" doc:"close_report, reopen_report: the id of a report about that player or tournament"`
}

// subject gives an empty ID unless the action names exactly one.
func (a Action) subject() (sanction.Subject, string) {
	named := map[sanction.Subject]string{sanction.Player: a.Player, sanction.Tournament: a.Tournament, sanction.Season: a.Season}
	for kind, id := range named {
		if id != "" && id == a.Player+a.Tournament+a.Season {
			return kind, id
		}
	}
	return "", ""
}

// Act puts an action in its subject's log, and waits for its effects. by is empty for the operator.
func (s *Service) Act(ctx context.Context, by string, action Action) error {
	reason, err := cleanReason(action.Reason)
	if err := cmp.Or(err, s.checkAction(ctx, by, action)); err != nil {
		return err
	}
	on, subject := action.subject()
	line, stage := sanction.Acted{Action: action.Type, On: on, At: time.Now().UTC(), By: by, Report: action.Report}, vault.NewStage()
	if action.Seconds > 0 {
		line.Until = line.At.Add(time.Duration(action.Seconds) * time.Second)
	}
	if reason != "" {
		words := []byte(reason)
		if action.Player != "" {
			// Of an erased player's line only the words are lost.
			if words, err = s.players.Seal(ctx, subject, reason); err != nil && !errors.Is(err, account.ErrErased) {
				return err
			}
		}
		line.Reason = stage.ID
		stage.Add(sanction.Reasons(s.conn).Value(subject+"."+line.Reason, words, 0))
	}
	defer changes.Publish(s.conn, changes.Moderation)
	if on == sanction.Season {
		defer changes.Publish(s.conn, changes.Events)
	}
	return s.players.Order(ctx, subject, sanction.Order{Act: &line, Lifts: action.Ban}, stage)
}

func (s *Service) checkAction(ctx context.Context, by string, action Action) error {
	on, id := action.subject()
	onReport := action.Type == sanction.CloseReport || action.Type == sanction.ReopenReport
	switch {
	case !slices.Contains(action.Type.Subjects(), on):
		return protocol.Refuse(protocol.Malformed, "%s takes exactly one of %q", action.Type, action.Type.Subjects())
	case onReport != ids.Valid(action.Report), action.Ban != 0 && action.Type != sanction.Unban:
		return protocol.Refuse(protocol.Malformed, "close_report and reopen_report take a report, and only unban a ban")
	case action.Seconds != 0 && (action.Type != sanction.Ban || action.Seconds < 0 || action.Seconds > int64(longestBan/time.Second)):
		return protocol.Refuse(protocol.BadOption, "only a ban has a length, from a second to ten years")
	case action.Type == sanction.Ban && by != "" && strings.TrimSpace(action.Reason) == "":
		return protocol.Because("blank", "field", "text").Refuse(protocol.Malformed, "a ban needs a reason")
	case on != sanction.Player:
		_, err := s.Describe(ctx, on, id)
		return err
	}
	log, err := sanction.Read(ctx, s.conn, id)
	// Erasing oneself is no way out of a report, nor a way to keep one's games rated.
	if err != nil || log.Erased && (onReport || action.Type == sanction.Unban || action.Type == sanction.Unrate || action.Type == sanction.Rerate) {
		return err
	}
	if log.Moderator && by != "" && action.Type == sanction.Ban {
		return protocol.Because("moderator_ban").Refuse(protocol.Forbidden, "only the operator may ban a moderator")
	}
	_, err = s.players.Existing(ctx, id)
	return err
}

// Handlers end each timed ban, and shred the reports about an erased player that their key does not seal.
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
