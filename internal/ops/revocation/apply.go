package revocation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/people/account"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/tournament/broadcast"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/webhooks"
)

// Apply brings a restored installation, on which no role runs yet, up to date with the entries. It ends each
// right itself. The reactor does the rest at the first start, such as shredding an erased player's name.
func Apply(ctx context.Context, conn *bus.Conn, kinds decider.Kinds, entries []Entry) error {
	players, err := account.NewDirectory(conn)
	if err != nil {
		return err
	}
	defer players.Close()
	r := restorer{conn, kinds, players, signin.NewStore(conn, players), map[decider.Key]*restoredLog{}}
	for _, entry := range entries {
		if err := r.apply(ctx, entry); err != nil {
			return fmt.Errorf("apply the revocation %s of %s: %w", entry.Type, entry.Log, err)
		}
	}
	return nil
}

type restorer struct {
	conn    *bus.Conn
	kinds   decider.Kinds
	players *account.Directory
	signIns *signin.Store
	logs    map[decider.Key]*restoredLog
}

type restoredLog struct {
	*decider.Fold
	// backedUpTo is when the last record that the backup holds was decided.
	backedUpTo time.Time
	streamEnd  uint64
}

func (r restorer) apply(ctx context.Context, entry Entry) error {
	event, err := entry.decode()
	if err != nil {
		return err
	}
	switch e := event.(type) {
	case *sanction.SignedOut:
		return r.players.EndTokens(ctx, entry.Log.ID, e, entry.At)
	case *sanction.KeyRevoked:
		return r.players.RemoveKey(ctx, entry.Log.ID, e.Key)
	case *sanction.SignInRemoved:
		return r.signIns.Shred(ctx, entry.Log.ID, e.Added)
	case *rules.WebhookRemoved:
		if err := webhooks.KeepRemoved(ctx, r.conn, entry.Log.ID, e.ID); err != nil {
			return err
		}
	case *sanction.CasterLinkRevoked:
		return broadcast.RemoveLink(ctx, r.conn, entry.Log.ID, e.Number)
	}
	log, err := r.load(ctx, entry.Log)
	if errors.Is(err, decider.ErrPruned) {
		return nil
	}
	if err != nil || entry.At.Before(log.backedUpTo) {
		return err
	}
	return r.append(ctx, log, stillDue(log.State, event))
}

// stillDue is nothing for an event whose effect a log has. An earlier restore lists again what it has applied.
func stillDue(state decider.State, event events.Event) []events.Event {
	switch s := state.(type) {
	case *rules.State:
		return s.Redo(event)
	case *sanction.State:
		line, acted := event.(*sanction.Acted)
		isSame := func(other sanction.Acted) bool { return other.Action == line.Action && other.At.Equal(line.At) }
		if acted && !slices.ContainsFunc(s.Lines, isSame) || !acted && !s.Erased {
			return []events.Event{event}
		}
	}
	return nil
}

func (r restorer) load(ctx context.Context, key decider.Key) (*restoredLog, error) {
	if log := r.logs[key]; log != nil {
		return log, nil
	}
	records, err := r.conn.Log(ctx, key)
	if err != nil {
		return nil, err
	}
	kind := r.kinds[key.Kind]
	log := &restoredLog{Fold: kind.NewFold(key.ID), streamEnd: decider.StreamEnd(records)}
	for _, stored := range records {
		record, err := kind.Apply(log.Fold, stored)
		if err != nil {
			return nil, err
		}
		log.backedUpTo = record.At
	}
	r.logs[key] = log
	return log, nil
}

func (r restorer) append(ctx context.Context, log *restoredLog, due []events.Event) error {
	if len(due) == 0 {
		return nil
	}
	fold, entry := log.Fold, events.Entry{Events: due}
	record := events.Record{
		Format: events.Format, Prior: fold.Records, At: time.Now().UTC(), BusSeq: fold.BusSeq, BusTime: fold.BusTime, Entries: []events.Entry{entry},
	}
	data, err := record.Encode()
	if err != nil {
		return err
	}
	if err := fold.Accept(entry, record.At); err != nil {
		return err
	}
	log.streamEnd, err = r.conn.AppendAlone(ctx, fold.Key, data, log.streamEnd)
	fold.Place(log.streamEnd, record)
	return err
}
