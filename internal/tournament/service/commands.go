package service

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/weekly"
)

const maxCommandID = 128

// ownID is the ID of a command that the service makes up. No client would choose it.
func ownID(parts ...string) string { return ids.Derive(append([]string{"desk"}, parts...)...) }

func commandOf(id, by string, order rules.Order) bus.Command {
	command := bus.Command{Key: keyOf(id), By: by, ID: cmp.Or(order.ID, ids.New()), Type: string(order.Type)}
	command.Essential = order.Type == protocol.DoCancel
	order.ID = ""
	command.Body = order.Encode()
	return command
}

func (s *Service) send(ctx context.Context, id, by string, order rules.Order) (int, error) {
	command := commandOf(id, by, order)
	if t, open := s.tournaments.GetIfPresent(id); open {
		if err := t.refuseIfFinished(command); err != nil {
			return 0, err
		}
	}
	return s.conn.Send(ctx, command)
}

// refuseIfFinished gives the coordinator's refusal without asking it. It keeps no finished log in memory, and
// would read all of this one again while its other games wait.
func (t *Tournament) refuseIfFinished(command bus.Command) (err error) {
	t.View(func(state *rules.State) {
		if _, accepted := t.fold.Answers[command.By][command.ID]; state.Finished() && !accepted {
			_, err = state.Decide(decider.Command{By: command.By, Body: command.Body, Now: time.Now()})
		}
	})
	return err
}

// sendNoted is for a command that gives its sender a part in the tournament.
func (s *Service) sendNoted(ctx context.Context, id, by string, order rules.Order) (int, error) {
	if err := s.note(ctx, by, id); err != nil {
		return 0, err
	}
	return s.send(ctx, id, by, order)
}

// refused says that a command surely had no effect, now or under its ID before.
func refused(err error) bool {
	code := protocol.CodeOf(err)
	return code != "" && code != protocol.Unavailable && code != protocol.Parked
}

func (s *Service) create(ctx context.Context, r Request[protocol.NewTournament]) (created protocol.TournamentCreated, err error) {
	t, err := s.Open(ctx, r.Tournament)
	if errors.Is(err, errNoTournament) {
		if err = checkStart(r.Body.StartsAt); err == nil {
			err = s.createNew(ctx, r, nil)
		}
		if err == nil {
			t, err = s.Open(ctx, r.Tournament)
		}
	}
	if err != nil {
		return created, err
	}
	return protocol.TournamentCreated{ID: t.id, RecoveryCode: recoveryCode(t.key, 0)}, nil
}

// createNew takes an occurrence for a tournament that continues a series.
func (s *Service) createNew(ctx context.Context, r Request[protocol.NewTournament], occurrence *rules.Occurrence) error {
	id, order := r.Tournament, rules.NewOrder(protocol.DoCreate)
	order.ID, order.TextKey, order.Plan = ownID(id, "create"), "name", &r.Body.TournamentPlan
	order.Occurrence = occurrence
	name, badName := cleanWords(protocol.DoCreate, r.Body.Name)
	texts, badTexts := takePlanTexts(order.Plan)
	_, badPlan := rules.CompletePlan(*order.Plan)
	if badPlan == nil && order.Plan.Repeat != nil {
		_, badPlan = weekly.Zone(order.Plan.Repeat.Zone)
	}
	if err := cmp.Or(badName, badTexts, badPlan); err != nil {
		return err
	}
	if err := s.admitToSeason(ctx, order.Plan.Season, r.By, id); err != nil {
		return err
	}
	key := make([]byte, 32)
	_, _ = rand.Read(key)
	err := createOnce(ctx, s.keys, id, key)
	texts[order.TextKey] = name
	for key, text := range texts {
		err = errors.Join(err, s.storeWords(ctx, id, planLine(r.By, key), text))
	}
	if err == nil && order.Plan.Repeat != nil {
		err = s.noteRepeat(ctx, id)
	}
	if err == nil && r.Body.Public {
		err = createOnce(ctx, s.publicIndex, id, nil)
	}
	if err == nil {
		_, err = s.sendNoted(ctx, id, r.By, order)
	}
	return err
}

// checkStart catches a wrong date, which would start the tournament with its first three entrants.
func checkStart(start *time.Time) error {
	const slack = 10 * time.Minute
	switch {
	case start == nil:
	case time.Since(*start) > slack:
		return protocol.Because("start_passed", "field", "starts_at").Refuse(protocol.BadOption, "starts_at is in the past")
	case start.After(time.Now().AddDate(10, 0, 0)):
		return protocol.Because("start_too_far", "field", "starts_at").Refuse(protocol.BadOption, "starts_at is more than ten years away")
	}
	return nil
}

func (s *Service) command(ctx context.Context, r Request[protocol.TournamentCommand]) (version int, err error) {
	r.Body.ID = cmp.Or(r.Body.ID, rpc.RequestID(ctx))
	if len(r.Body.ID) > maxCommandID {
		return 0, protocol.Refuse(protocol.Malformed, "id holds at most %d bytes", maxCommandID)
	}
	declared, err := rules.CommandOf(r.Body)
	if err != nil {
		return 0, err
	}
	t, err := s.Open(ctx, r.Tournament)
	if err != nil {
		return 0, err
	}
	// A retry is not judged again, and stores nothing again: the clock has moved on, and its words may be erased.
	var accepted bool
	t.View(func(*rules.State) { version, accepted = t.fold.Answers[r.By][r.Body.ID] })
	switch {
	case accepted:
	case r.Body.Type == protocol.DoJoin:
		version, err = t.join(ctx, r)
	case declared.By == rules.Player:
		version, err = s.send(ctx, t.id, r.By, orderOf(r.Body))
	default:
		version, err = s.organise(ctx, t, r)
	}
	if err == nil && declared.Relabels {
		err = s.announceEntrant(ctx, t.id, r.Body.Entrant)
	}
	if err == nil && r.Body.Type == protocol.DoStopRepeat {
		err = s.stopLater(ctx, r)
	}
	if err == nil && r.Body.Type == protocol.DoDescribe {
		// No line of the audit log holds the first description, so nothing could redact it.
		err = s.words.Shred(ctx, t.id+"."+descriptionKey)
	}
	if err == nil && r.Body.Type == protocol.DoRedact {
		err = s.shredRedacted(ctx, t.id, r.Body.Number)
	}
	return version, err
}

// orderOf leaves out people's words, which no erasure could reach on the command stream.
func orderOf(command protocol.TournamentCommand) rules.Order {
	command.Text, command.Reason, command.Password, command.Answer = "", "", "", ""
	return rules.Order{TournamentCommand: command}
}

// organise stores a command's words beside the log, and sends it with their key.
func (s *Service) organise(ctx context.Context, t *Tournament, r Request[protocol.TournamentCommand]) (int, error) {
	order, raw := orderOf(r.Body), r.Body.Reason
	if rules.TextField(order.Type) == "text" {
		raw = r.Body.Text
	}
	text, err := cleanWords(order.Type, raw)
	err = cmp.Or(err, checkStart(order.StartsAt))
	if err == nil && order.Type == protocol.DoAddOrganiser {
		err = s.noteOrganiser(ctx, t, r)
	}
	if err == nil && order.Type == protocol.DoSetSeason {
		err = s.admitAsOwner(ctx, t, r)
	}
	if err == nil && text != "" {
		order.TextKey = ids.Derive(r.By, order.ID, string(order.Type))
		err = s.storeWords(ctx, r.Tournament, rules.Audited{By: r.By, Action: order.Type, Text: order.TextKey}, text)
	}
	if err != nil {
		return 0, err
	}
	version, err := s.send(ctx, r.Tournament, r.By, order)
	if refused(err) && text != "" {
		_ = s.words.Delete(ctx, r.Tournament+"."+order.TextKey) // Nothing shows words that no line names.
	}
	return version, err
}

// noteOrganiser checks that a new co-organiser exists, and puts the tournament on their list.
func (s *Service) noteOrganiser(ctx context.Context, t *Tournament, r Request[protocol.TournamentCommand]) error {
	var owner string
	t.View(func(state *rules.State) { owner = state.Owner })
	if r.By != owner {
		return nil // The log refuses it.
	}
	if found, err := s.players.Account(ctx, r.Body.Player); err != nil || found.ID == "" {
		return cmp.Or(err, protocol.Refuse(protocol.NotFound,
			"no player has that ID, and a name won't do, since names are shared; ask them to open /t/%s/console, which shows the link with their ID", t.id))
	}
	return s.note(ctx, r.Body.Player, t.id)
}

func (s *Service) shredRedacted(ctx context.Context, id string, number int) error {
	line, err := read(ctx, s, id, func(t *Tournament) (line rules.Audited, _ error) {
		if number >= 1 && number <= len(t.state.Audit) {
			line = t.state.Audit[number-1]
		}
		return line, nil
	})
	if err != nil || !line.Redacted || line.Text == "" {
		return err
	}
	s.texts.Invalidate(id + "." + line.Text)
	return s.words.Shred(ctx, id+"."+line.Text)
}
