package rules

import (
	"cmp"
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

// RowsPerPart is the most rows that one StageRoster command may carry.
const RowsPerPart = 5000

var rosters = topic{
	commands: []Command{
		{Type: StageRoster, By: Organiser, OwnRoute: true, unaudited: true, afterEnd: true, decide: (*State).stageRoster},
		{Type: protocol.DoImport, By: Organiser, OwnRoute: true, decide: (*State).importRoster},
		{Type: protocol.DoClaim, By: Player, OwnRoute: true, decide: (*State).claim},
		{Type: protocol.DoReissueLink, By: Organiser, fields: "entrant", decide: (*State).reissueLink},
	},
	events: facts{&RosterStaged{}, &RosterImported{}, &LinkClaimed{}, &LinkReissued{}},
}

// Upload is a part of a roster for StageRoster, or the end of one for an import.
type Upload struct {
	Batch string `json:"batch"`
	// Offset counts the rows that were sent before this command.
	Offset int         `json:"offset"`
	Rows   []RosterRow `json:"rows,omitempty"`
	// Imports counts the earlier uploads that the rows were compared with.
	Imports int `json:"imports"`
}

func (s *State) stageRoster(r request) (facts, error) {
	if err := s.checkUpload(r.Upload); err != nil {
		return nil, err
	}
	upload := r.Upload
	if len(upload.Rows) > RowsPerPart || upload.Offset+len(upload.Rows) > MaxEntrants {
		return nil, protocol.Refuse(protocol.TooLarge, "the roster has too many rows")
	}
	for _, row := range upload.Rows {
		if e := s.Entrant(row.Entrant); row.Entrant != 0 && (e == nil || e.Import == 0) {
			return nil, protocol.Refuse(protocol.BadRoster, "entrant %d is not on the roster", row.Entrant)
		}
	}
	return facts{&RosterStaged{Batch: upload.Batch, Offset: upload.Offset, Rows: upload.Rows}}, nil
}

func (s *State) importRoster(r request) (facts, error) {
	if err := s.checkUpload(r.Upload); err != nil {
		return nil, err
	}
	if r.Upload.Offset == 0 {
		return nil, protocol.Because("roster_empty").Refuse(protocol.BadRoster, "the roster has no rows")
	}
	added := 0
	for _, row := range s.Staged.Rows {
		if row.Entrant == 0 {
			added++
		}
	}
	r.line.Count = len(s.Staged.Rows)
	return facts{&RosterImported{}}, s.CheckRoom(added)
}

func (s *State) checkUpload(upload *Upload) error {
	if upload == nil || upload.Batch == "" {
		return protocol.Refuse(protocol.Malformed, "a roster is uploaded as a file")
	}
	follows := upload.Offset == 0 || (s.Staged != nil && s.Staged.Batch == upload.Batch && len(s.Staged.Rows) == upload.Offset)
	if !follows || upload.Imports != len(s.Imports) {
		return protocol.Because("roster_race").Refuse(protocol.Conflict, "another roster was uploaded at the same time; nothing of this one was imported, so send it again")
	}
	return s.CheckRoom(0)
}

func (s *State) reissueLink(r request) (facts, error) {
	e, err := s.entrantOf(r)
	if err != nil {
		return nil, err
	}
	if e.Import == 0 {
		return nil, protocol.Because("no_personal_link").Refuse(protocol.Conflict, "entrant %d is not from a roster, and has no link", r.Entrant)
	}
	return facts{s.reissue(r.Entrant, e.Link+1)}, nil
}

func (s *State) reissue(entrant, link int) *LinkReissued {
	keeps := s.Status != protocol.TournamentOpen && s.Entrant(entrant).LastPlayer() != ""
	return &LinkReissued{Entrant: entrant, Link: link, Keeps: keeps}
}

func (s *State) claim(r request) (facts, error) {
	e, held := s.Entrant(r.Entrant), s.NumberOf(r.by)
	switch {
	case e == nil || e.Import == 0 || e.Link != r.Generation:
		return nil, protocol.Because("link_replaced").Refuse(protocol.Forbidden, "this link has been replaced; ask an organiser for the new one")
	case held == r.Entrant:
		return nil, nil
	case e.Player != "":
		return nil, protocol.Because("link_used").Refuse(protocol.Conflict, "this link has been used on another device; ask an organiser to issue it again")
	case held != 0 && !s.Entrant(held).mayBeGivenUp():
		return nil, protocol.Because("entered_already", "entrant", held).Refuse(protocol.Conflict, "you are in this tournament already, as entrant %d", held)
	}
	if err := cmp.Or(s.checkEntering(r), s.checkProgram(r.by), s.checkNoOtherSeat(r.by, r.Entrant)); err != nil {
		return nil, err
	}
	caused := facts{&LinkClaimed{Entrant: r.Entrant, Player: r.by, Entropy: r.Entropy, Leaves: held, Handover: e.Former != nil}}
	if e.Out == protocol.EntrantNoShow {
		// The absent player was the lost device.
		caused = append(caused, &EntrantMoved{Entrant: r.Entrant})
	}
	return slices.Concat(caused, s.noteNetwork(r.Entrant, r), noteAnswer(r.Entrant, r), s.arriveLate(r.Entrant)), nil
}

// checkNoOtherSeat refuses a second place to a device that still holds the seat of a reissued link.
func (s *State) checkNoOtherSeat(player string, wanted int) error {
	for _, number := range s.Kept {
		if number != wanted && s.Entrant(number).LastPlayer() == player {
			return protocol.Because("device_in_use", "entrant", number).Refuse(protocol.Conflict, "this device plays for entrant %d until their new link is opened", number)
		}
	}
	return nil
}

// mayBeGivenUp is for someone who joined by themselves and then found their personal link.
func (e *Entrant) mayBeGivenUp() bool {
	return e.Import == 0 && len(e.Tables) == 0 && e.Out != protocol.EntrantDisqualified
}

// RosterRow is what the log keeps of a roster's row. Entrant is 0 for a new one.
type RosterRow struct {
	Entrant int      `json:"entrant,omitempty"`
	Team    int      `json:"team,omitempty"`
	Rating  *float64 `json:"rating,omitempty"`
}

// RosterStaged is one part of an upload. The part at offset 0 drops whatever was staged before.
type RosterStaged struct {
	Batch  string      `json:"batch"`
	Offset int         `json:"offset"`
	Rows   []RosterRow `json:"rows"`
}

func (*RosterStaged) EventType() string { return "roster_staged" }

func (e *RosterStaged) apply(s *State, _ time.Time) {
	if e.Offset == 0 {
		s.Staged = &Staged{Batch: e.Batch}
	}
	s.Staged.Rows = append(s.Staged.Rows, e.Rows...)
}

// RosterImported takes in all the staged rows at once.
type RosterImported struct{}

func (*RosterImported) EventType() string { return "roster_imported" }

func (*RosterImported) apply(s *State, _ time.Time) {
	imported := Import{Batch: s.Staged.Batch, Entrants: make([]int, len(s.Staged.Rows))}
	for i, row := range s.Staged.Rows {
		if row.Entrant == 0 {
			row.Entrant = s.admit(Entrant{})
		}
		entrant := s.Entrant(row.Entrant)
		entrant.Import, entrant.Row, entrant.Team, entrant.Rating = len(s.Imports)+1, i, row.Team, row.Rating
		imported.Entrants[i] = row.Entrant
	}
	s.Imports, s.Staged = append(s.Imports, imported), nil
}

// LinkClaimed makes a player a roster's entrant. Leaves is the unplayed place that they give up for it.
type LinkClaimed struct {
	Entrant int    `json:"entrant"`
	Player  string `json:"player"`
	Entropy string `json:"entropy,omitempty"`
	Leaves  int    `json:"leaves,omitempty"`
	// Handover says that another player held the place before.
	Handover bool `json:"handover,omitempty"`
}

func (*LinkClaimed) EventType() string { return "link_claimed" }

func (e *LinkClaimed) apply(s *State, _ time.Time) {
	if e.Leaves != 0 {
		s.GivenUp = append(s.GivenUp, e.Leaves)
		s.change(e.Leaves, func(left *Entrant) { left.Player, left.Unlisted, left.Out = "", true, protocol.EntrantRemoved })
	}
	s.change(e.Entrant, func(entrant *Entrant) { entrant.Player, entrant.Entropy, entrant.Kept = e.Player, e.Entropy, false })
	// A ban binds the identity, which this place no longer has.
	s.Entrant(e.Entrant).Suspended = false
	s.byPlayer[e.Player] = e.Entrant
	s.reviewPlaces()
	s.Kept = slices.DeleteFunc(s.Kept, func(number int) bool { return number == e.Entrant })
	if s.Entrant(e.Entrant).Former != nil {
		s.Handovers++
	}
}

// LinkReissued voids an entrant's link, and frees their place for another device.
type LinkReissued struct {
	// Keeps says that they are still seated, and pass cuts, until the new link is claimed.
	Keeps   bool `json:"keeps,omitempty"`
	Entrant int  `json:"entrant"`
	// Link is the new generation, by which Redo knows what a log lacks. Formats 1 and 2 leave it out.
	Link int `json:"link,omitempty"`
}

func (*LinkReissued) EventType() string { return "link_reissued" }

func (e *LinkReissued) apply(s *State, _ time.Time) {
	if e.Keeps && !s.Entrant(e.Entrant).Kept {
		s.Kept = append(s.Kept, e.Entrant)
	}
	s.change(e.Entrant, func(entrant *Entrant) {
		s.Barrings++
		entrant.Link++
		entrant.Kept = e.Keeps
		if entrant.Player != "" {
			delete(s.byPlayer, entrant.Player)
			entrant.Former, entrant.Player = append(entrant.Former, entrant.Player), ""
		}
	})
}
