package rules

import (
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

var catalog = events.NewCatalog(
	&Created{}, &Audited{}, &OrganisersChanged{}, &Scheduled{}, &StatusChanged{}, &ClockMoved{},
	&Joined{}, &BotsAdded{}, &RosterStaged{}, &RosterImported{}, &LinkClaimed{}, &LinkReissued{},
	&CheckInOpened{}, &CheckedIn{}, &EntrantMoved{}, &AllApproved{},
	&StageReached{}, &GoGiven{}, &CutMade{}, &RoundBegan{}, &TablesSeated{}, &SeatingClosed{}, &RoundEnded{},
	&GameEnded{}, &TableSettled{},
)

// Created begins the log. Its plan has the defaults filled in.
type Created struct {
	Owner string                  `json:"owner"`
	Plan  protocol.TournamentPlan `json:"plan"`
	Seed  string                  `json:"seed"`
}

// Audited is a line of the audit log. The events beside it say what the action changed.
type Audited struct {
	By     string                    `json:"by"`
	Action protocol.TournamentAction `json:"action"`
	// Text is the key that the organiser's words are stored under.
	Text     string     `json:"text,omitempty"`
	Entrant  int        `json:"entrant,omitempty"`
	Player   string     `json:"player,omitempty"`
	Place    Place      `json:"place,omitzero"`
	Winners  []int      `json:"winners,omitempty"`
	Count    int        `json:"count,omitempty"`
	Seconds  int        `json:"seconds,omitempty"`
	StartsAt *time.Time `json:"starts_at,omitempty"`
	Redacts  int        `json:"redacts,omitempty"`
	// At and Redacted are filled in by the state.
	At       time.Time `json:"at,omitzero"`
	Redacted bool      `json:"redacted,omitempty"`
}

// OrganisersChanged says who runs the tournament now, and which recovery code holds.
type OrganisersChanged struct {
	Owner      string   `json:"owner"`
	Organisers []string `json:"organisers"`
	Recovery   int      `json:"recovery"`
}

// Scheduled moves or clears the start time.
type Scheduled struct {
	StartsAt *time.Time `json:"starts_at"`
}

// StatusChanged starts, pauses, resumes, finishes or cancels the tournament.
type StatusChanged struct {
	Status protocol.TournamentStatus `json:"status"`
	// FinalCutShort says that too few finalists stayed to finish the series.
	FinalCutShort bool `json:"final_cut_short,omitempty"`
}

// ClockMoved gives an arena or a break a new end. MadeUp is set when an outage is the cause.
type ClockMoved struct {
	Until  time.Time `json:"until"`
	MadeUp time.Time `json:"made_up,omitzero"`
}

// Joined gives a player the next number.
type Joined struct {
	Player  string `json:"player"`
	Entropy string `json:"entropy,omitempty"`
	Pending bool   `json:"pending,omitempty"`
}

// BotsAdded gives bots the next numbers.
type BotsAdded struct {
	Count    int               `json:"count"`
	Strength protocol.Strength `json:"strength"`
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

// RosterImported takes in all the staged rows at once.
type RosterImported struct{}

// LinkClaimed makes a player a roster's entrant. Leaves is the unplayed place that they give up for it.
type LinkClaimed struct {
	Entrant int    `json:"entrant"`
	Player  string `json:"player"`
	Entropy string `json:"entropy,omitempty"`
	Leaves  int    `json:"leaves,omitempty"`
}

// LinkReissued voids an entrant's link, and frees their place.
type LinkReissued struct {
	Entrant int `json:"entrant"`
}

// CheckInOpened lets entrants check in.
type CheckInOpened struct{}

// CheckedIn says that an entrant is there.
type CheckedIn struct {
	Entrant int    `json:"entrant"`
	Entropy string `json:"entropy,omitempty"`
}

// EntrantMoved takes an entrant out, or lets them in if Out is empty.
type EntrantMoved struct {
	Entrant int                    `json:"entrant"`
	Out     protocol.EntrantStatus `json:"out,omitempty"`
}

// AllApproved lets in everyone who is pending.
type AllApproved struct{}

// StageReached moves on to a stage that has games.
type StageReached struct {
	Stage int  `json:"stage"`
	Wait  bool `json:"wait,omitempty"`
}

// GoGiven ends a wait or a break.
type GoGiven struct{}

// CutMade says who goes on, with one bit for each entrant, lowest first, so that any cut fits one record.
type CutMade struct {
	Passed []byte `json:"passed"`
}

// RoundBegan opens a round for seating. Until is an arena's end.
type RoundBegan struct {
	Until time.Time `json:"until,omitzero"`
}

// TablesSeated gives the round its next tables, each a list of entrants.
type TablesSeated struct {
	Tables [][]int `json:"tables"`
}

// SeatingClosed says that the round gets no more tables.
type SeatingClosed struct{}

// RoundEnded says that no table of the round is open. Until ends the break after it.
type RoundEnded struct {
	Until time.Time `json:"until,omitzero"`
}

// GameEnded is a game's result. It counts only if no organiser has settled the table before.
type GameEnded struct {
	Place
	Ending protocol.Ending `json:"ending"`
	Won    Seats           `json:"won,omitempty"`
	Absent Seats           `json:"absent,omitempty"`
}

// TableSettled is an organiser's word on a table: void, or corrected.
type TableSettled struct {
	Place
	Status protocol.TableStatus `json:"status"`
	Won    Seats                `json:"won,omitempty"`
}
