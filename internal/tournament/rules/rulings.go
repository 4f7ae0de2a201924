package rules

import (
	"cmp"
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

var rulings = topic{
	commands: []Command{
		{Type: protocol.DoAddBots, By: Organiser, fields: "count strength", decide: (*State).addBots},
		{Type: protocol.DoApprove, By: Organiser, fields: "entrant all", decide: (*State).approve},
		{Type: protocol.DoReject, By: Organiser, fields: "entrant", decide: (*State).reject},
		{Type: protocol.DoRemove, By: Organiser, fields: "entrant entrants", decide: (*State).remove},
		{Type: protocol.DoDisqualify, By: Organiser, fields: "entrant entrants", needsText: true, afterEnd: true, decide: (*State).disqualify},
		{Type: protocol.DoReinstate, By: Organiser, fields: "entrant entrants", afterEnd: true, decide: (*State).reinstate},
		{Type: protocol.DoVoid, By: Organiser, fields: "round table", needsText: true, afterEnd: true, decide: (*State).void},
		{Type: protocol.DoCorrect, By: Organiser, fields: "round table winners", needsText: true, afterEnd: true, decide: (*State).correct},
	},
	events: facts{&BotsAdded{}, &EntrantMoved{}, &AllApproved{}, &TableSettled{}},
}

func (s *State) addBots(r request) (facts, error) {
	count, strength := *cmp.Or(r.Count, new(1)), cmp.Or(r.Strength, protocol.Normal)
	if count < 1 {
		return nil, badOption("count must be 1 or more")
	}
	if !slices.Contains(protocol.Strengths, strength) {
		return nil, badOption("strength must be easy, normal, hard or expert")
	}
	r.line.Count = count
	return facts{&BotsAdded{Count: count, Strength: strength}}, s.CheckRoom(count)
}

func (s *State) approve(r request) (facts, error) {
	if r.All {
		r.line.Count = s.Census.Pending
		return facts{&AllApproved{}}, nil
	}
	return s.move(r, "", protocol.EntrantPending, protocol.EntrantRejected)
}

func (s *State) reject(r request) (facts, error) {
	return s.move(r, protocol.EntrantRejected, protocol.EntrantPending)
}

func (s *State) remove(r request) (facts, error) {
	return s.move(r, protocol.EntrantRemoved, "", protocol.EntrantWithdrawn, protocol.EntrantNoShow)
}

func (s *State) disqualify(r request) (facts, error) {
	return s.move(r, protocol.EntrantDisqualified, "", protocol.EntrantWithdrawn, protocol.EntrantNoShow, protocol.EntrantRemoved)
}

func (s *State) reinstate(r request) (facts, error) {
	return s.move(r, "", protocol.EntrantWithdrawn, protocol.EntrantNoShow, protocol.EntrantRemoved, protocol.EntrantDisqualified)
}

// move changes why entrants are out, if it is now one of from. The empty status means that they are in.
// In a list, those whom it doesn't fit are passed over.
func (s *State) move(r request, to protocol.EntrantStatus, from ...protocol.EntrantStatus) (caused facts, _ error) {
	numbers := slices.Compact(slices.Sorted(slices.Values(r.Entrants)))
	if len(numbers) > MaxListed {
		return nil, protocol.Because("too_many", "max", MaxListed).Refuse(protocol.TooLarge, "entrants holds at most %d numbers", MaxListed)
	}
	if len(numbers) == 0 {
		numbers, r.line.Entrant = []int{r.Entrant}, r.Entrant
	} else if isRuling(to) {
		// A flag also lists those who wait for approval.
		from = append(from, protocol.EntrantPending)
	}
	returning := 0
	for _, number := range numbers {
		e := s.Entrant(number)
		if e == nil {
			return nil, noSuchEntrant(number)
		}
		if e.GivenUp() || !slices.Contains(from, e.Out) {
			continue
		}
		out := to
		// A list that is reinstated is an undo, which brings back nobody who had gone or was never let in.
		if r.Type == protocol.DoReinstate && len(r.Entrants) > 0 && isRuling(e.Out) {
			out = e.BeforeRuling
		}
		if r.Type == protocol.DoReinstate && out == "" && e.Unlisted {
			out = protocol.EntrantPending // Only approve lets someone in.
		}
		if e.Suspended && takesRoom(out) && !s.Ended() {
			if len(r.Entrants) == 0 {
				return nil, protocol.Because("entrant_banned", "entrant", number).Refuse(protocol.Conflict, "entrant %d is banned from the site", number)
			}
			continue
		}
		caused = append(caused, &EntrantMoved{Entrant: number, Out: out})
		if r.line.Entrant == 0 {
			r.line.Entrants = append(r.line.Entrants, number)
		}
		if takesRoom(out) && !takesRoom(e.Out) {
			returning++
		}
	}
	if len(caused) == 0 {
		return nil, protocol.Because("wrong_status", "entrant", numbers[0]).Refuse(protocol.Conflict, "can't %s entrant %d, whose status is %s", r.Type, numbers[0], s.StatusOf(s.Entrant(numbers[0])))
	}
	return caused, s.checkReturn(returning)
}

func isRuling(out protocol.EntrantStatus) bool {
	return out == protocol.EntrantRemoved || out == protocol.EntrantDisqualified
}

// MaxListed is the most entrants that one command may name.
const MaxListed = 5000

func noSuchEntrant(number int) error {
	return protocol.Refuse(protocol.NotFound, "there is no entrant %d", number)
}

func (s *State) entrantOf(r request) (*Entrant, error) {
	e := s.Entrant(r.Entrant)
	if e == nil {
		return nil, noSuchEntrant(r.Entrant)
	}
	r.line.Entrant = r.Entrant
	return e, nil
}

func (s *State) void(r request) (facts, error) {
	_, err := s.tableOf(r)
	return facts{&TableSettled{Place: r.line.Place, Status: protocol.TableVoid}}, err
}

func (s *State) correct(r request) (facts, error) {
	table, err := s.tableOf(r)
	if err != nil {
		return nil, err
	}
	var won Seats
	for _, number := range r.Winners {
		position := slices.Index(table.Entrants, number)
		if position < 0 || won.Has(position) {
			return nil, protocol.Because("bad_winner", "entrant", number).Refuse(protocol.BadOption, "winners: entrant %d is named twice, or was not at this table", number)
		}
		won |= 1 << position
	}
	r.line.Winners = r.Winners
	return facts{&TableSettled{Place: r.line.Place, Status: protocol.TableCorrected, Won: won}}, nil
}

func (s *State) tableOf(r request) (*Table, error) {
	r.line.Place = Place{r.Round, r.Table}
	index, found := s.IndexOf(r.line.Place)
	if !found {
		return nil, protocol.Refuse(protocol.NotFound, "round %d has no table %d", r.Round, r.Table)
	}
	return &s.Tables[index], nil
}

// BotsAdded gives bots the next numbers.
type BotsAdded struct {
	Count    int               `json:"count"`
	Strength protocol.Strength `json:"strength"`
}

func (*BotsAdded) EventType() string { return "bots_added" }

func (e *BotsAdded) apply(s *State, _ time.Time) {
	s.Bots += e.Count
	for range e.Count {
		s.admit(Entrant{Player: botPlayer(len(s.Entrants) + 1), Bot: e.Strength, CheckedIn: true})
	}
}

// EntrantMoved takes an entrant out, or lets them in if Out is empty.
type EntrantMoved struct {
	Entrant int                    `json:"entrant"`
	Out     protocol.EntrantStatus `json:"out,omitempty"`
}

func (*EntrantMoved) EventType() string { return "entrant_moved" }

func (e *EntrantMoved) apply(s *State, _ time.Time) {
	s.change(e.Entrant, func(entrant *Entrant) {
		if isRuling(e.Out) && !isRuling(entrant.Out) {
			entrant.BeforeRuling = entrant.Out
			s.Barrings++
		}
		entrant.Out = e.Out
		entrant.Unlisted = entrant.Unlisted && e.Out != ""
		entrant.PlaceLost = entrant.PlaceLost && e.Out != ""
	})
	s.reviewPlaces()
}

// AllApproved lets in everyone who is pending.
type AllApproved struct{}

func (*AllApproved) EventType() string { return "all_approved" }

func (*AllApproved) apply(s *State, at time.Time) {
	for i := range s.Entrants {
		if s.Entrants[i].Out == protocol.EntrantPending {
			(&EntrantMoved{Entrant: i + 1}).apply(s, at)
		}
	}
}

// TableSettled is an organiser's word on a table: void, or corrected.
type TableSettled struct {
	Place
	Status protocol.TableStatus `json:"status"`
	Won    Seats                `json:"won,omitempty"`
}

func (*TableSettled) EventType() string { return "table_settled" }

func (e *TableSettled) apply(s *State, at time.Time) {
	index, _ := s.IndexOf(e.Place)
	s.score(index, e.Status, e.Won, at)
}
