package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// oldLine is a value of the bucket "moderation-log", under SUBJECT.REQUEST.
type oldLine struct {
	Type   sanction.Action `json:"type"`
	At     time.Time       `json:"at"`
	By     protocol.Person `json:"by"`
	Until  time.Time       `json:"until"`
	Reason string          `json:"reason"`
	Sealed []byte          `json:"sealed"`
}

// oldStanding is the part of a value of the bucket "account" that now lives in the moderation log.
type oldStanding struct {
	Banned       bool      `json:"banned"`
	BannedUntil  time.Time `json:"banned_until"`
	SealedReason []byte    `json:"sealed_reason"`
	NameHidden   bool      `json:"name_hidden"`
	Moderator    bool      `json:"moderator"`
}

// subject is what formats 1 and 2 stored of the moderation of one player or tournament.
type subject struct {
	oldStanding
	unlisted, erasing bool
	lines             []sanction.Acted
	reasons           map[string][]byte
}

// moveModeration writes each subject's log in one record, and only then removes what it was made from.
func moveModeration(ctx context.Context, conn *bus.Conn) error {
	subjects, err := readSubjects(ctx, conn)
	for id, s := range subjects {
		if err == nil {
			err = s.store(ctx, conn, id)
		}
	}
	for _, bucket := range []string{"moderation-log", "unlisted", "erasure"} {
		if err == nil {
			err = vault.NewBucket(conn, bucket).ShredAll(ctx, ">")
		}
	}
	return err
}

func readSubjects(ctx context.Context, conn *bus.Conn) (map[string]*subject, error) {
	subjects := map[string]*subject{}
	of := func(id string) *subject {
		if subjects[id] == nil {
			subjects[id] = &subject{reasons: map[string][]byte{}}
		}
		return subjects[id]
	}
	each := func(bucket string, visit func(key string, data []byte) error) error {
		return vault.NewBucket(conn, bucket).Each(ctx, ">", 0, func(key string, data []byte, _ uint64) error {
			if visit(key, data) != nil {
				return fmt.Errorf("the value %s of the bucket %s is damaged", key, bucket)
			}
			return nil
		})
	}
	return subjects, errors.Join(
		each("account", func(id string, data []byte) error { return json.Unmarshal(data, &of(id).oldStanding) }),
		each("unlisted", func(id string, _ []byte) error { of(id).unlisted = true; return nil }),
		each("erasure", func(id string, _ []byte) error { of(id).erasing = true; return nil }),
		each("moderation-log", func(key string, data []byte) error {
			var old oldLine
			err := json.Unmarshal(data, &old)
			id, request, _ := strings.Cut(key, ".")
			of(id).add(sanction.Acted{Action: old.Type, At: old.At, By: old.By.Player, Until: old.Until, Reason: request}, append(old.Sealed, old.Reason...))
			return err
		}),
	)
}

func (s *subject) add(line sanction.Acted, reason []byte) {
	line.On, line.Migrated = line.Action.Subjects()[0], true
	if len(reason) == 0 {
		line.Reason = ""
	} else {
		s.reasons[line.Reason] = reason
	}
	s.lines = append(s.lines, line)
}

// events are the old lines, and whatever else it takes to reach the flags that were in force. Format 1
// logged nothing, and format 2 could log an action and then fail to carry it out.
func (s *subject) events() (all []events.Event) {
	var logged sanction.State
	for i := range s.lines {
		_ = logged.Evolve(&s.lines[i], time.Time{})
	}
	mend := func(isLogged, inForce bool, do, undo sanction.Action) {
		if isLogged != inForce {
			s.add(sanction.Acted{Action: map[bool]sanction.Action{true: do, false: undo}[inForce], Unlogged: true}, nil)
		}
	}
	if s.Banned && (logged.Ban == 0 || !logged.BannedUntil.Equal(s.BannedUntil)) {
		s.add(sanction.Acted{Action: sanction.Ban, Until: s.BannedUntil, Reason: "ban", Unlogged: true}, s.SealedReason)
	} else if !s.Banned {
		mend(logged.Ban != 0, false, sanction.Ban, sanction.Unban)
	}
	mend(logged.NameHidden, s.NameHidden, sanction.HideName, sanction.ShowName)
	mend(logged.Moderator, s.Moderator, sanction.AddModerator, sanction.RemoveModerator)
	mend(logged.Unlisted, s.unlisted, sanction.Unlist, sanction.Relist)
	for i := range s.lines {
		all = append(all, &s.lines[i])
	}
	if s.erasing {
		all = append(all, &sanction.Erased{})
	}
	return all
}

func (s *subject) store(ctx context.Context, conn *bus.Conn, id string) error {
	all := s.events()
	if len(all) == 0 {
		return nil
	}
	for key, reason := range s.reasons {
		if err := sanction.Reasons(conn).Create(ctx, id+"."+key, reason, 0); err != nil && !errors.Is(err, bus.ErrConflict) {
			return err
		}
	}
	record, err := events.Record{Format: events.Format, At: time.Now(), Entries: []events.Entry{{Events: all}}}.Encode()
	if err != nil {
		return err
	}
	if _, err := conn.AppendAlone(ctx, sanction.Log(id), record, 0); !errors.Is(err, bus.ErrConflict) {
		return err
	}
	return nil
}
