package sanction

import (
	"context"
	"encoding/json"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// Order is a command to a subject's log, of which one kind is set. Only the service sends one, once it has checked who asks.
type Order struct {
	Act *Acted `json:"act,omitempty"`
	// Lifts makes an Unban hold only for the ban of that line.
	Lifts int `json:"lifts,omitempty"`
	// EndBan is the end of the ban that has run out.
	EndBan           time.Time          `json:"end_ban,omitzero"`
	Erase            bool               `json:"erase,omitempty"`
	RemoveSignIn     *SignInRemoved     `json:"remove_sign_in,omitempty"`
	SignOut          *SignedOut         `json:"sign_out,omitempty"`
	RevokeKey        *KeyRevoked        `json:"revoke_key,omitempty"`
	RevokeCasterLink *CasterLinkRevoked `json:"revoke_caster_link,omitempty"`
}

// Decide gives the events that an Order causes.
func (s *State) Decide(command decider.Command) ([]events.Event, error) {
	var order Order
	switch {
	case !command.System || json.Unmarshal(command.Body, &order) != nil:
		return nil, protocol.Refuse(protocol.Malformed, "this is not a command of the moderation log")
	case order.Lifts != 0 && order.Lifts != s.Ban:
		return nil, protocol.Because("ban_replaced").Refuse(protocol.Conflict, "that ban has ended or been replaced; look at the player's present state")
	case order.Act != nil:
		return []events.Event{order.Act}, nil
	case s.Ban != 0 && !order.EndBan.IsZero() && order.EndBan.Equal(s.BannedUntil):
		return []events.Event{&BanEnded{}}, nil
	case s.Erased:
		return nil, nil
	case order.Erase:
		return []events.Event{&Erased{}}, nil
	case order.RemoveSignIn != nil:
		return []events.Event{order.RemoveSignIn}, nil
	case order.SignOut != nil:
		return []events.Event{order.SignOut}, nil
	case order.RevokeKey != nil:
		return []events.Event{order.RevokeKey}, nil
	case order.RevokeCasterLink != nil:
		return []events.Event{order.RevokeCasterLink}, nil
	}
	return nil, nil
}

// Log names a subject's log.
func Log(subject string) decider.Key { return decider.Key{Kind: decider.Moderation, ID: subject} }

// Command wraps an order. It may have an ID, with which it has one effect however often it is sent.
func Command(subject, id string, order Order) bus.Command {
	body, _ := json.Marshal(order)
	return bus.Command{Key: Log(subject), System: true, Essential: true, ID: id, Type: "moderate", Body: body}
}

// Read folds a subject's log, which for most players is empty.
func Read(ctx context.Context, conn *bus.Conn, subject string) (State, error) {
	log, err := conn.Log(ctx, Log(subject))
	if err != nil || len(log) == 0 {
		return State{}, err
	}
	fold, err := Kind.Replay(subject, log)
	if err != nil {
		return State{}, protocol.Refuse(protocol.Parked, "the moderation log of %s cannot be read until an operator repairs it", subject)
	}
	state, _ := fold.State.(*State)
	return *state, nil
}

// Reasons is the bucket of moderators' words, under SUBJECT.KEY. Those about a player are sealed with that player's key.
func Reasons(conn *bus.Conn) vault.Bucket { return vault.NewBucket(conn, "moderation-reason") }
