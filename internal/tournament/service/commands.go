package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const maxCommandID = 128

// ownID is the ID of a command that the desk makes up. No client would choose it.
func ownID(parts ...string) string { return ids.Derive(append([]string{"desk"}, parts...)...) }

func commandOf(id, by string, order rules.Order) bus.Command {
	command := bus.Command{Key: keyOf(id), By: by, ID: cmp.Or(order.ID, ids.New()), Type: string(order.Type)}
	order.ID = ""
	command.Body = order.Encode()
	return command
}

func (d *Desk) send(ctx context.Context, id, by string, order rules.Order) (int, error) {
	return d.conn.Send(ctx, commandOf(id, by, order))
}

// sendNoted is for a command that gives its sender a part in the tournament.
func (d *Desk) sendNoted(ctx context.Context, id, by string, order rules.Order) (int, error) {
	if err := d.note(ctx, by, id); err != nil {
		return 0, err
	}
	return d.send(ctx, id, by, order)
}

// refused says that a command surely had no effect, now or under its ID before.
func refused(err error) bool {
	code := protocol.CodeOf(err)
	return code != "" && code != protocol.Unavailable && code != protocol.Parked
}

func (d *Desk) create(ctx context.Context, r Request[protocol.NewTournament]) (created protocol.TournamentCreated, err error) {
	id, order := r.Tournament, rules.NewOrder(protocol.DoCreate)
	order.ID, order.TextKey, order.Plan = ownID(id, "create"), "name", &r.Body.TournamentPlan
	name, badName := cleanWords(protocol.DoCreate, r.Body.Name)
	_, badPlan := rules.CompletePlan(r.Body.TournamentPlan)
	if err := cmp.Or(badName, badPlan, checkStart(r.Body.StartsAt)); err != nil {
		return created, err
	}
	key := make([]byte, 32)
	_, _ = rand.Read(key)
	err = errors.Join(createOnce(ctx, d.keys, id, key), d.storeWords(ctx, id, rules.Audited{Action: order.Type, Text: order.TextKey}, name))
	if err == nil && r.Body.Public {
		err = createOnce(ctx, d.publicIndex, id, nil)
	}
	if err == nil {
		_, err = d.sendNoted(ctx, id, r.By, order)
	}
	if err == nil {
		// A retry finds the first attempt's key.
		key, _, err = d.keys.Get(ctx, id)
	}
	return protocol.TournamentCreated{ID: id, RecoveryCode: recoveryCode(key, 0)}, err
}

// checkStart catches a wrong date, which would start the tournament with its first three entrants.
func checkStart(start *time.Time) error {
	const slack = 10 * time.Minute
	switch {
	case start == nil:
	case time.Since(*start) > slack:
		return protocol.Refuse(protocol.BadOption, "starts_at is in the past")
	case start.After(time.Now().AddDate(10, 0, 0)):
		return protocol.Refuse(protocol.BadOption, "starts_at is more than ten years away")
	}
	return nil
}

func (d *Desk) command(ctx context.Context, r Request[protocol.TournamentCommand]) (int, error) {
	order := rules.Order{TournamentCommand: r.Body}
	order.ID, order.Text, order.Reason = cmp.Or(order.ID, bus.RequestID(ctx)), "", ""
	if len(order.ID) > maxCommandID {
		return 0, protocol.Refuse(protocol.Malformed, "id holds at most %d bytes", maxCommandID)
	}
	declared, err := rules.CommandOf(r.Body)
	if err != nil {
		return 0, err
	}
	if _, err := d.shelved(ctx, r.Tournament); err != nil {
		return 0, err
	}
	switch {
	case order.Type == protocol.DoJoin:
		return d.sendNoted(ctx, r.Tournament, r.By, order)
	case declared.By == rules.Player:
		return d.send(ctx, r.Tournament, r.By, order)
	}
	return d.organise(ctx, r, order)
}

// organise stores a command's words beside the log, and sends it with their key.
func (d *Desk) organise(ctx context.Context, r Request[protocol.TournamentCommand], order rules.Order) (int, error) {
	raw := r.Body.Reason
	if rules.TextField(order.Type) == "text" {
		raw = r.Body.Text
	}
	text, err := cleanWords(order.Type, raw)
	if err = cmp.Or(err, checkStart(order.StartsAt)); err == nil {
		err = d.prepare(ctx, r)
	}
	if err == nil && text != "" {
		order.TextKey = ids.Derive(r.By, order.ID, string(order.Type))
		err = d.storeWords(ctx, r.Tournament, rules.Audited{By: r.By, Action: order.Type, Text: order.TextKey}, text)
	}
	if err != nil {
		return 0, err
	}
	version, err := d.send(ctx, r.Tournament, r.By, order)
	if refused(err) && text != "" {
		_ = d.words.Delete(ctx, r.Tournament+"."+order.TextKey) // Nothing shows words that no line names.
	}
	if err == nil && order.Type == protocol.DoRedact {
		err = d.shredRedacted(ctx, r.Tournament, order.Number)
	}
	return version, err
}

// prepare checks that a new co-organiser exists, and puts the tournament on their list.
func (d *Desk) prepare(ctx context.Context, r Request[protocol.TournamentCommand]) error {
	if r.Body.Type != protocol.DoAddOrganiser {
		return nil
	}
	_, err := read(ctx, d, r.Tournament, func(b *book) (none struct{}, _ error) {
		if r.By != b.state.Owner {
			return none, nil // The log refuses it, unless it is a retry.
		}
		if name, err := d.players.Name(ctx, r.Body.Player); err != nil || name == "" {
			return none, cmp.Or(err, protocol.Refuse(protocol.NotFound, "there is no player with that ID"))
		}
		return none, d.note(ctx, r.Body.Player, r.Tournament)
	})
	return err
}

func (d *Desk) shredRedacted(ctx context.Context, id string, number int) error {
	_, err := read(ctx, d, id, func(b *book) (none struct{}, _ error) {
		if number < 1 || number > len(b.state.Audit) || !b.state.Audit[number-1].Redacted || b.state.Audit[number-1].Text == "" {
			return none, nil
		}
		delete(b.words, number)
		return none, d.words.Shred(ctx, id+"."+b.state.Audit[number-1].Text)
	})
	return err
}
