// Package protocol holds what crosses the wire: commands, refusal codes and the shapes of views.
package protocol

import (
	"errors"
	"fmt"
)

// Code is a stable reason for a refusal, which a client can translate.
type Code string

// The codes that any route may answer with.
const (
	Malformed       Code = "malformed"
	BadName         Code = "bad_name"
	BadOption       Code = "bad_option"
	BadRoster       Code = "bad_roster"
	IllegalMove     Code = "illegal_move"
	Unauthenticated Code = "unauthenticated"
	NotSeated       Code = "not_seated"
	NotHost         Code = "not_host"
	Forbidden       Code = "forbidden"
	Banned          Code = "banned"
	NotFound        Code = "not_found"
	StaleStep       Code = "stale_step"
	TableFull       Code = "table_full"
	TooFewPlayers   Code = "too_few_players"
	AlreadyStarted  Code = "already_started"
	NameTaken       Code = "name_taken"
	NotOver         Code = "not_over"
	Conflict        Code = "conflict"
	TooLarge        Code = "too_large"
	RateLimited     Code = "rate_limited"
	Unavailable     Code = "unavailable"
	Parked          Code = "parked"
	ConditionUnmet  Code = "condition_unmet"
)

// Recheck never reaches a client. It tells a gateway that someone sat down after it compared names.
const Recheck Code = "recheck"

// Expired never reaches a client either. The command came to its stream too late, and had no effect.
const Expired Code = "expired"

// Refusal is a typed "no". Its detail may be shown to the caller, so it never holds another's secret.
type Refusal struct {
	Code   Code   `json:"code"`
	Detail string `json:"detail,omitempty"`
	// Condition is the key of the entry condition that ConditionUnmet is about.
	Condition string `json:"condition,omitempty"`
	Cause
}

// Refuse builds a refusal with a formatted detail.
func Refuse(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return string(r.Code) + ": " + r.Detail }

// AsRefusal finds the refusal in err. Any other error is ours, and reads as Unavailable.
func AsRefusal(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	return &Refusal{Code: Unavailable, Detail: "the outcome is unknown; try again, and give a command the same id"}
}

// CodeOf is the code that err is answered with, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return AsRefusal(err).Code
}

// UnlessRefused drops a refusal after which the command surely had no effect, for a sender who has no more to do then.
func UnlessRefused(err error) error {
	if code := CodeOf(err); code == Unavailable || code == Parked {
		return err
	}
	return nil
}

// RefuseEntry builds the refusal for an entry condition that is not met.
func RefuseEntry(condition, format string, args ...any) error {
	return &Refusal{Code: ConditionUnmet, Condition: condition, Detail: fmt.Sprintf(format, args...)}
}
