package moderation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// ActionType names something that a moderator or the operator does.
type ActionType string

// The actions, each with its undoing.
const (
	Ban      ActionType = "ban"
	Unban    ActionType = "unban"
	HideName ActionType = "hide_name"
	ShowName ActionType = "show_name"
	Unlist   ActionType = "unlist"
	Relist   ActionType = "relist"
	// Only the operator does these.
	AddModerator    ActionType = "add_moderator"
	RemoveModerator ActionType = "remove_moderator"
)

const longestBan = 10 * 365 * 24 * time.Hour

// Action is about a player or, to unlist and relist, a tournament.
type Action struct {
	Type       ActionType `json:"type" enum:"ban,unban,hide_name,show_name,unlist,relist"`
	Player     string     `json:"player,omitempty"`
	Tournament string     `json:"tournament,omitempty"`
	Reason     string     `json:"reason,omitempty" doc:"Up to 500 characters. A ban needs one, and the player is told it"`
	Seconds    int64      `json:"seconds,omitempty" doc:"ban: how long, up to ten years; without it, for good"`
}

// LogLine is an action that was taken.
type LogLine struct {
	Type       ActionType      `json:"type"`
	At         time.Time       `json:"at"`
	By         protocol.Person `json:"by" doc:"Empty for the operator"`
	About      protocol.Person `json:"about,omitzero"`
	Tournament string          `json:"tournament,omitempty"`
	Reason     string          `json:"reason,omitempty"`
	Until      time.Time       `json:"until,omitzero"`
}

type storedLine struct {
	LogLine
	// Sealed is the reason of an action about a player, under that player's key.
	Sealed []byte `json:"sealed,omitempty"`
}

// Act logs an action and then carries it out, so none goes unlogged. by is empty for the operator.
func (s *Service) Act(ctx context.Context, by string, action Action) error {
	reason, err := cleanReason(action.Reason)
	if err := cmp.Or(err, s.checkAction(ctx, by, action)); err != nil {
		return err
	}
	line := LogLine{
		Type: action.Type, At: time.Now().UTC(), Tournament: action.Tournament, Reason: reason,
		By: protocol.Person{Player: by}, About: protocol.Person{Player: action.Player},
	}
	if action.Seconds > 0 {
		line.Until = line.At.Add(time.Duration(action.Seconds) * time.Second)
	}
	if err := s.writeLog(ctx, line); err != nil {
		return err
	}
	switch action.Type {
	case Ban:
		if err := s.players.Ban(ctx, action.Player, line.Until, reason); err != nil {
			return err
		}
		if err := s.withdraw(ctx, s.conn, action.Player); err != nil {
			return fmt.Errorf("the player is banned, but may still hold a seat; do this again: %w", err)
		}
		return nil
	case Unban:
		return s.players.Unban(ctx, action.Player)
	case HideName, ShowName:
		return s.players.HideName(ctx, action.Player, action.Type == HideName)
	case Unlist:
		return s.unlisted.Put(ctx, action.Tournament, nil, 0)
	case Relist:
		return s.unlisted.Delete(ctx, action.Tournament)
	default:
		return s.players.SetModerator(ctx, action.Player, action.Type == AddModerator)
	}
}

func (s *Service) checkAction(ctx context.Context, by string, action Action) error {
	onTournament := action.Type == Unlist || action.Type == Relist
	switch {
	case onTournament != (action.Tournament != "") || onTournament == (action.Player != ""):
		return protocol.Refuse(protocol.Malformed, "unlist and relist take a tournament, and every other action a player")
	case action.Seconds != 0 && (action.Type != Ban || action.Seconds < 0 || action.Seconds > int64(longestBan/time.Second)):
		return protocol.Refuse(protocol.BadOption, "only a ban has a length, from a second to ten years")
	case onTournament:
		return s.checkTournament(ctx, action.Tournament)
	case action.Type == Ban && by != "" && strings.TrimSpace(action.Reason) == "":
		return protocol.Because("blank", "field", "text").Refuse(protocol.Malformed, "a ban needs a reason")
	}
	target, err := s.players.Existing(ctx, action.Player)
	if err == nil && target.Moderator && by != "" && action.Type == Ban {
		return protocol.Because("moderator_ban").Refuse(protocol.Forbidden, "only the operator may ban a moderator")
	}
	return err
}

func (s *Service) writeLog(ctx context.Context, line LogLine) (err error) {
	stored := storedLine{LogLine: line}
	if line.About.Player != "" {
		stored.Reason = ""
		if stored.Sealed, err = s.players.Seal(ctx, line.About.Player, line.Reason); err != nil {
			return err
		}
	}
	data, _ := json.Marshal(stored)
	return s.log.Put(ctx, cmp.Or(line.About.Player, line.Tournament)+"."+rpc.RequestID(ctx), data, 0)
}

// IsUnlisted says whether a tournament is kept off the public list.
func (s *Service) IsUnlisted(ctx context.Context, tournament string) (bool, error) {
	_, _, err := s.unlisted.Get(ctx, tournament)
	if errors.Is(err, bus.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}
