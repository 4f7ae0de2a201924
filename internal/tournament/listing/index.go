// Package listing is the lists of tournaments: the public one, each player's, and each season's. They are a projection.
package listing

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/changes"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projection"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/texts"
)

// Index keeps a row for each tournament, and one for each player who has had a part in it.
func Index(words *texts.Store) projector.Index {
	return projector.Index{
		Schema: projection.Schema{Name: "tournaments", Tables: `
			CREATE TABLE tournaments (id TEXT PRIMARY KEY, part INTEGER, first_seen INTEGER,
				listed INTEGER, season TEXT, phase INTEGER, start INTEGER, age INTEGER, line TEXT);
			CREATE INDEX tournaments_listed ON tournaments (part, listed, phase, age);
			CREATE INDEX tournaments_by_season ON tournaments (season) WHERE season != '';
			CREATE TABLE members (player TEXT, id TEXT, part INTEGER, current INTEGER, invited INTEGER, organiser INTEGER, PRIMARY KEY (player, id)) WITHOUT ROWID;`},
		Tables:  []string{"tournaments", "members"},
		Add:     add,
		Queries: func(rows projector.Rows) rpc.Service { return queries{rows, words}.endpoints() },

		ArchivedKind: decider.Tournament,
		Unread:       `SELECT id FROM members WHERE player = '` + anyone + `' AND part = ?1`,
	}
}

// anyone stands for the members of a tournament whose log cannot be read.
const anyone = "*"

// phase is the part of a list that a tournament stands in.
type phase int

const (
	running phase = iota
	scheduled
	unscheduled
	// overdue is not stored: it is a scheduled one whose time is long past.
	overdue
	ended
)

// Line is a tournament as of a record of its log.
type Line struct {
	Summary protocol.TournamentSummary `json:"summary"`
	Name    texts.Ref                  `json:"name"`
	Seq     uint64                     `json:"seq"`
	Phase   phase                      `json:"phase"`
	// Start and Age are times in microseconds. Age is that of the creation, and no two tournaments share one.
	Start int64 `json:"start"`
	Age   int64 `json:"age"`
}

func lineOf(fold *decider.Fold, state *rules.State) Line {
	// Tournaments that are created together have one time, and neighbouring sequences.
	const tieBits = 63
	line := Line{Summary: state.Summary(), Name: texts.NameOf(state), Seq: fold.LastSeq, Age: state.Created.UnixMicro()&^tieBits | int64(fold.FirstSeq&tieBits)}
	switch {
	case state.Ended():
		line.Phase = ended
	case state.Status != protocol.TournamentOpen && len(state.Rounds) > 0:
		line.Start = state.Rounds[0].Began.UnixMicro()
	case state.Status != protocol.TournamentOpen:
	case state.Plan.StartsAt != nil:
		line.Phase, line.Start = scheduled, state.Plan.StartsAt.UnixMicro()
	default:
		line.Phase = unscheduled
	}
	return line
}

// change is a tournament's row, and whether each of some players now has a part in it.
type change struct {
	line      Line
	listed    bool
	season    string
	firstSeen uint64
	members   map[string]member
	// whole says that members has everyone, and missed that it replaces rows which have missed some records.
	whole, missed bool
}

// member is a player's part in a tournament.
type member struct{ current, invited, organiser bool }

// memberOf takes a tournament off the list of someone who declined it, or who lost their place.
func memberOf(state *rules.State, player string) member {
	e := state.Entrant(state.NumberOf(player))
	entered := e != nil && e.Out != protocol.EntrantReplaced && (!e.Invited || e.Out == "")
	organiser := state.IsOrganiser(player)
	return member{current: entered || organiser, invited: entered && e.Invited, organiser: organiser}
}

func add(ctx context.Context, rows projector.Rows, records []projector.Record) (func(*projection.Tx) error, error) {
	byID := map[string][]projector.Record{}
	for _, record := range records {
		if record.Key.Kind == decider.Tournament {
			byID[record.Key.ID] = append(byID[record.Key.ID], record)
		}
	}
	if len(byID) > 0 && records[0].Seq > 0 {
		// A read waits until these records are in the rows. An archived log is no news.
		changes.Publish(rows.Bus, changes.Events)
	}
	var changed []change
	var unread []string
	for id, records := range byID {
		c := change{members: map[string]member{}}
		err := rows.Cache.Reader.QueryRowContext(ctx, `SELECT first_seen FROM tournaments WHERE id = ?`, id).Scan(&c.firstSeen)
		if err == nil || errors.Is(err, sql.ErrNoRows) {
			err = rows.Read(ctx, rules.Log(id), func(fold *decider.Fold) error { c.fill(fold, records); return nil })
		}
		if protocol.CodeOf(err) == protocol.Parked || decider.IsArchiveError(err) {
			unread = append(unread, id)
			continue
		}
		if err == nil && c.listed {
			// After a migration the tournament's own log has yet to hear of this.
			var moderation sanction.State
			moderation, err = sanction.Read(ctx, rows.Bus, id)
			c.listed = err == nil && !moderation.Unlisted
		}
		if err != nil && protocol.CodeOf(err) != protocol.Parked {
			return nil, err
		}
		changed = append(changed, c)
	}
	return func(tx *projection.Tx) (err error) {
		for _, id := range unread {
			err = cmp.Or(err, tx.Exec(`REPLACE INTO members VALUES (?, ?, ?, FALSE, FALSE, FALSE)`, anyone, id, rows.Number))
		}
		for _, c := range changed {
			err = cmp.Or(err, c.write(tx, rows.Number))
		}
		return err
	}, nil
}

// fill looks at the whole field only when it first sees a tournament or has missed records, and otherwise at those whom the records name.
func (c *change) fill(fold *decider.Fold, records []projector.Record) {
	state, _ := fold.State.(*rules.State)
	c.line, c.listed, c.season = lineOf(fold, state), state.IsListed(), state.Plan.Season
	note := func(players ...string) {
		for _, player := range players {
			c.members[player] = memberOf(state, player)
		}
	}
	noteEntrant := func(e *rules.Entrant) {
		if e != nil && e.Bot == "" {
			note(e.Player)
			note(e.Former...)
		}
	}
	c.missed = c.firstSeen != 0 && records[0].Seq == 0
	c.whole = c.firstSeen == 0 || c.missed
	if c.whole {
		c.firstSeen = fold.LastSeq
		note(state.Owner)
		note(state.Organisers...)
		for i := range state.Entrants {
			noteEntrant(&state.Entrants[i])
		}
	}
	for _, record := range records {
		for i := 0; i < len(record.Entries) && record.Seq > c.firstSeen; i++ {
			note(record.Entries[i].By)
			for _, event := range record.Entries[i].Events {
				switch e := event.(type) {
				case *rules.Audited:
					note(e.Player)
					noteEntrant(state.Entrant(e.Entrant))
				case *rules.Invited:
					note(e.Players...)
				case *rules.PlaceLost:
					noteEntrant(state.Entrant(e.Entrant))
				case *rules.EntrantMoved:
					if moved := state.Entrant(e.Entrant); moved.Invited {
						noteEntrant(moved)
					}
				}
			}
		}
	}
	delete(c.members, "")
}

func (c *change) write(tx *projection.Tx, partition int) error {
	id := c.line.Summary.ID
	line, _ := json.Marshal(c.line)
	err := tx.Exec(`REPLACE INTO tournaments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		id, partition, c.firstSeen, c.listed, c.season, c.line.Phase, c.line.Start, c.line.Age, string(line))
	if c.missed {
		err = cmp.Or(err, tx.Exec(`UPDATE members SET current = FALSE, invited = FALSE, organiser = FALSE WHERE id = ?`, id))
	}
	if c.whole {
		err = cmp.Or(err, tx.Exec(`DELETE FROM members WHERE player = ? AND id = ?`, anyone, id))
	}
	for player, part := range c.members {
		err = cmp.Or(err, tx.Exec(`REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?)`, player, id, partition, part.current, part.invited, part.organiser))
	}
	return err
}
