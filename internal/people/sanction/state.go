// Package sanction is the moderation log: one log for each player, tournament or season that a moderator has acted on.
// A player's log also holds what they revoked themselves, their erasure above all, and a tournament's its revoked
// caster's links. It holds IDs, and no words.
package sanction

import (
	"fmt"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
)

// Kind is how the pipeline runs moderation logs.
var Kind = decider.Kind{
	Name:   decider.Moderation,
	Events: events.NewCatalog(&Acted{}, &BanEnded{}, &Erased{}, &SignInRemoved{}, &SignedOut{}, &KeyRevoked{}, &CasterLinkRevoked{}),
	New:    func(string) decider.State { return &State{} },
}

// Action is something that a moderator or the operator does.
type Action string

// The actions, each with its undoing.
const (
	Ban      Action = "ban"
	Unban    Action = "unban"
	HideName Action = "hide_name"
	ShowName Action = "show_name"
	Unlist   Action = "unlist"
	Relist   Action = "relist"
	// Unrate takes all of a player's games out of the ratings.
	Unrate    Action = "unrate"
	Rerate    Action = "rerate"
	TakeDown  Action = "take_down"
	PutBack   Action = "put_back"
	Feature   Action = "feature"
	Unfeature Action = "unfeature"
	// CloseReport takes a report about the subject off the queue.
	CloseReport  Action = "close_report"
	ReopenReport Action = "reopen_report"
	// Only the operator does these.
	AddModerator    Action = "add_moderator"
	RemoveModerator Action = "remove_moderator"
)

// Subject is what a log is about.
type Subject string

// The kinds of subject.
const (
	Player     Subject = "player"
	Tournament Subject = "tournament"
	Season     Subject = "season"
)

// Subjects are those that the action can be taken on.
func (a Action) Subjects() []Subject {
	switch a {
	case Unlist, Relist, Feature, Unfeature:
		return []Subject{Tournament}
	case TakeDown, PutBack:
		return []Subject{Tournament, Season}
	case CloseReport, ReopenReport:
		return []Subject{Player, Tournament}
	}
	return []Subject{Player}
}

// Status is what holds for a subject now.
type Status struct {
	// Ban is the number of the line that banned the player, or 0. BannedUntil is zero for a ban with no end.
	Ban         int       `json:"ban,omitempty"`
	BannedUntil time.Time `json:"banned_until,omitzero"`
	NameHidden  bool      `json:"name_hidden,omitempty"`
	Moderator   bool      `json:"moderator,omitempty"`
	Unlisted    bool      `json:"unlisted,omitempty"`
	Unrated     bool      `json:"unrated,omitempty"`
	TakenDown   bool      `json:"taken_down,omitempty"`
	Official    bool      `json:"official,omitempty"`
	Erased      bool      `json:"erased,omitempty"`
}

// IsBanned says whether a ban holds now. It does not wait for the log to say that one has ended.
func (s Status) IsBanned() bool {
	return s.Ban != 0 && (s.BannedUntil.IsZero() || time.Now().Before(s.BannedUntil))
}

// State is the fold of a subject's log.
type State struct {
	Status
	// Lines are numbered from 1.
	Lines []Acted `json:"lines"`
	// Events counts the events applied, which tells the newer of two states.
	Events int `json:"events"`
}

// Acted is a line of the log.
type Acted struct {
	Action Action    `json:"action"`
	On     Subject   `json:"on"`
	At     time.Time `json:"at"`
	// By is empty for the operator.
	By string `json:"by,omitempty"`
	// Reason is the key that the words are stored under.
	Reason string    `json:"reason,omitempty"`
	Until  time.Time `json:"until,omitzero"`
	Report string    `json:"report,omitempty"`
	// Migrated marks a line from format 1 or 2.
	Migrated bool `json:"migrated,omitempty"`
	// Unlogged marks what a migration found in force with no line to account for it.
	Unlogged bool `json:"unlogged,omitempty"`
}

// BanEnded says that a ban has run out.
type BanEnded struct{}

// Erased says that the player is gone. The reactor removes what is stored of them.
type Erased struct{}

// SignInRemoved names a way to sign in by when it was added, as its ID is personal.
type SignInRemoved struct {
	Added time.Time `json:"added"`
	// Next is the key of the staged method that takes its place, if any.
	Next string `json:"next,omitempty"`
}

// SignedOut ends a player's tokens of every generation before this one.
type SignedOut struct {
	Generation int `json:"generation"`
	// Request is the ID of the one that may get a token of the new generation.
	Request string `json:"request"`
}

// KeyRevoked ends one of the keys of a player's programs.
type KeyRevoked struct {
	Key string `json:"key"`
}

// CasterLinkRevoked ends one of a tournament's links to its caster's feed.
type CasterLinkRevoked struct {
	Number int `json:"number"`
}

func (*SignedOut) EventType() string         { return "signed_out" }
func (*CasterLinkRevoked) EventType() string { return "caster_link_revoked" }
func (*KeyRevoked) EventType() string        { return "key_revoked" }
func (*Acted) EventType() string             { return "acted" }
func (*BanEnded) EventType() string          { return "ban_ended" }
func (*Erased) EventType() string            { return "erased" }
func (*SignInRemoved) EventType() string     { return "sign_in_removed" }

// Evolve applies one event.
func (s *State) Evolve(event events.Event, _ time.Time) error {
	s.Events++
	switch e := event.(type) {
	case *Acted:
		s.Lines = append(s.Lines, *e)
		return s.act(e)
	case *BanEnded:
		s.Ban, s.BannedUntil = 0, time.Time{}
	case *Erased:
		s.Erased, s.Moderator = true, false
	}
	return nil
}

func (s *State) act(line *Acted) error {
	switch line.Action {
	case Ban:
		s.Ban, s.BannedUntil = len(s.Lines), line.Until
	case Unban:
		s.Ban, s.BannedUntil = 0, time.Time{}
	case HideName, ShowName:
		s.NameHidden = line.Action == HideName
	case Unlist, Relist:
		s.Unlisted = line.Action == Unlist
	case Unrate, Rerate:
		s.Unrated = line.Action == Unrate
	case TakeDown, PutBack:
		s.TakenDown = line.Action == TakeDown
	case Feature, Unfeature:
		s.Official = line.Action == Feature
	case CloseReport, ReopenReport:
	case AddModerator, RemoveModerator:
		s.Moderator = line.Action == AddModerator
	default:
		return fmt.Errorf("%w: the moderator's action %.40q", events.ErrNewerFormat, line.Action)
	}
	return nil
}

// Follows says that an action on a tournament has not been undone since.
func (s *State) Follows(action Action) bool {
	again := State{Status: s.Status}
	return again.act(&Acted{Action: action}) == nil && again.Status == s.Status
}

// HasClosed says whether a report about the subject is closed.
func (s *State) HasClosed(report string) (closed bool) {
	for _, line := range s.Lines {
		if line.Report == report {
			closed = line.Action == CloseReport
		}
	}
	return closed
}

// Alarm is never set: the reactor ends a ban.
func (*State) Alarm() time.Time { return time.Time{} }

// Wake is never called.
func (*State) Wake() []byte { return nil }

// Finished keeps the log out of memory between two commands.
func (*State) Finished() bool { return true }

// Result is nothing.
func (*State) Result() []byte { return nil }
