package rules

import "hellapagos/internal/protocol"

// Entrant is one place in a tournament. Its JSON names are short because a snapshot holds many.
type Entrant struct {
	// Player is empty until a personal link is claimed. Former held the place before the link was issued again.
	Player  string            `json:"p,omitempty"`
	Former  []string          `json:"f,omitempty"`
	Bot     protocol.Strength `json:"b,omitempty"`
	Entropy string            `json:"e,omitempty"`
	Lot     uint32            `json:"l"`

	// Import (from 1) and Row place a roster's entrant in State.Imports. Link is their link's generation.
	Import int      `json:"i,omitempty"`
	Row    int      `json:"r,omitempty"`
	Link   int      `json:"k,omitempty"`
	Team   int      `json:"t,omitempty"`
	Rating *float64 `json:"g,omitempty"`

	// Kept says that the place stays in play while its new link is unclaimed.
	Kept bool `json:"h,omitempty"`

	// Invited has yet to answer an invitation. Wildcard says that an organiser gave it.
	Invited  bool `json:"inv,omitempty"`
	Wildcard bool `json:"wc,omitempty"`
	// Qualifier is the tournament whose place they hold. PlaceLost says that they held one, which has passed down.
	Qualifier string `json:"via,omitempty"`
	PlaceLost bool   `json:"lost,omitempty"`

	// Network counts from 1 in State.Networks. Partners are those whom they are flagged with for their ballots.
	Network    int   `json:"w,omitempty"`
	Partners   []int `json:"v,omitempty"`
	Muted      bool  `json:"m,omitempty"`
	NameHidden bool  `json:"d,omitempty"`
	// Answer is the key of their answer to the tournament's question. Formats 1 and 2 stored it with none.
	Answer string `json:"j,omitempty"`
	// Messages are numbers of lines in State.Audit.
	Messages []int `json:"z,omitempty"`

	// Unlisted has never been let in. Out is why the entrant is not playing, if it was someone's doing.
	Unlisted  bool                   `json:"u,omitempty"`
	Out       protocol.EntrantStatus `json:"o,omitempty"`
	CheckedIn bool                   `json:"c,omitempty"`
	Cuts      int                    `json:"x,omitempty"`
	// BeforeRuling is what Out was when an organiser removed or disqualified the entrant.
	BeforeRuling protocol.EntrantStatus `json:"q,omitempty"`
	// Suspended lasts while the player is banned, and BeforeBan is what Out was when that began.
	Suspended bool                   `json:"ban,omitempty"`
	BeforeBan protocol.EntrantStatus `json:"bb,omitempty"`

	Points int `json:"s,omitempty"`
	// Tables are indexes into State.Tables, rising. RoundGames of them are in the latest round.
	Tables     []int32 `json:"a,omitempty"`
	RoundGames int     `json:"n,omitempty"`
	// Busy says that the last of Tables is open.
	Busy    bool `json:"y,omitempty"`
	Resting bool `json:"rest,omitempty"`
}

// Census counts entrants, so that no decision has to look at them all.
type Census struct {
	Listed  int `json:"listed"`
	Pending int `json:"pending"`
	// Active includes the Resting, who play again in the next stage.
	Active  int `json:"active"`
	Resting int `json:"resting,omitempty"`
	// Placed are those who count against the plan's MaxEntrants.
	Placed int `json:"placed"`
	// Free are the active who may still be seated in this round.
	Free int `json:"free"`
}

// Entrant gives an entrant by number, or nil.
func (s *State) Entrant(number int) *Entrant {
	if number < 1 || number > len(s.Entrants) {
		return nil
	}
	return &s.Entrants[number-1]
}

// NumberOf gives the number that a player has entered under, or 0.
func (s *State) NumberOf(player string) int { return s.byPlayer[player] }

// StatusOf says whether an entrant is seated, and if not, why.
func (s *State) StatusOf(e *Entrant) protocol.EntrantStatus {
	switch {
	case e.Out != "":
		return e.Out
	case e.Player == "" && !e.Kept, e.Invited:
		return protocol.EntrantInvited
	case e.Cuts < s.Cuts:
		return protocol.EntrantEliminated
	case s.Plan.CheckIn && !e.CheckedIn:
		return protocol.EntrantRegistered
	case e.Resting:
		return protocol.EntrantResting
	}
	return protocol.EntrantActive
}

// LastPlayer is who holds the place, or held it last.
func (e *Entrant) LastPlayer() string {
	if e.Player == "" && len(e.Former) > 0 {
		return e.Former[len(e.Former)-1]
	}
	return e.Player
}

// GivenUp says that the place's player left it for their place on the roster.
func (e *Entrant) GivenUp() bool { return e.Unlisted && e.Player == "" }

// takesRoom says whether someone who is out for this reason, or is in, counts against the plan's MaxEntrants.
func takesRoom(out protocol.EntrantStatus) bool {
	return out == "" || out == protocol.EntrantPending || out == protocol.EntrantNoShow
}

func (s *State) isFree(e *Entrant) bool {
	return s.Seating && !e.Busy && e.RoundGames < s.gamesPerRound() && s.StatusOf(e) == protocol.EntrantActive
}

func (s *State) gamesPerRound() int {
	if stage := &s.Plan.Stages[s.Stage-1]; stage.Format == protocol.FormatArena {
		return stage.Games
	}
	return 1
}

// change edits an entrant and keeps the census true.
func (s *State) change(number int, edit func(*Entrant)) {
	e := &s.Entrants[number-1]
	s.count(e, -1)
	edit(e)
	s.count(e, +1)
}

// admit gives an entrant the next number.
func (s *State) admit(e Entrant) int {
	number := len(s.Entrants) + 1
	e.Lot = s.lot(number)
	s.Entrants = append(s.Entrants, e)
	if e.Player != "" {
		s.byPlayer[e.Player] = number
	}
	s.count(&s.Entrants[number-1], +1)
	return number
}

func (s *State) count(e *Entrant, by int) {
	if !e.Unlisted {
		s.Census.Listed += by
	}
	if e.Network != 0 && e.Out != protocol.EntrantWithdrawn && !e.GivenUp() {
		s.Networks[e.Network-1].Entries += by
	}
	if takesRoom(e.Out) {
		s.Census.Placed += by
	}
	switch s.StatusOf(e) {
	case protocol.EntrantPending:
		s.Census.Pending += by
	case protocol.EntrantActive:
		s.Census.Active += by
	case protocol.EntrantResting:
		s.Census.Active += by
		s.Census.Resting += by
	}
	if s.isFree(e) {
		s.Census.Free += by
	}
}

// takeCensus counts afresh, after a change that touches everyone.
func (s *State) takeCensus() {
	s.Census = Census{}
	for i := range s.Networks {
		s.Networks[i].Entries = 0
	}
	for i := range s.Entrants {
		s.count(&s.Entrants[i], +1)
	}
}
