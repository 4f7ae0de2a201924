package rules

import (
	"cmp"
	"slices"

	"hellapagos/internal/protocol"
)

func (s *State) addBots(r request, line *Audited) (facts, error) {
	count, strength := *cmp.Or(r.Count, new(1)), cmp.Or(r.Strength, protocol.Normal)
	if count < 1 {
		return nil, badOption("count must be 1 or more")
	}
	if strength != protocol.Easy && strength != protocol.Normal && strength != protocol.Hard {
		return nil, badOption("strength must be easy, normal or hard")
	}
	line.Count = count
	return facts{&BotsAdded{Count: count, Strength: strength}}, s.CheckRoom(count)
}

func (s *State) approve(r request, line *Audited) (facts, error) {
	if r.All {
		line.Count = s.Census.Pending
		return facts{&AllApproved{}}, nil
	}
	return s.move(r, line, "", protocol.EntrantPending, protocol.EntrantRejected)
}

func (s *State) reject(r request, line *Audited) (facts, error) {
	return s.move(r, line, protocol.EntrantRejected, protocol.EntrantPending)
}

func (s *State) remove(r request, line *Audited) (facts, error) {
	return s.move(r, line, protocol.EntrantRemoved, "", protocol.EntrantWithdrawn, protocol.EntrantNoShow)
}

func (s *State) disqualify(r request, line *Audited) (facts, error) {
	return s.move(r, line, protocol.EntrantDisqualified, "", protocol.EntrantWithdrawn, protocol.EntrantNoShow, protocol.EntrantRemoved)
}

func (s *State) reinstate(r request, line *Audited) (facts, error) {
	return s.move(r, line, "", protocol.EntrantWithdrawn, protocol.EntrantNoShow, protocol.EntrantRemoved, protocol.EntrantDisqualified)
}

// move changes why an entrant is out, if it is now one of from. The empty status means that they are in.
func (s *State) move(r request, line *Audited, to protocol.EntrantStatus, from ...protocol.EntrantStatus) (facts, error) {
	e, err := s.entrantOf(r, line)
	if err != nil {
		return nil, err
	}
	if e.GivenUp() || !slices.Contains(from, e.Out) {
		return nil, conflict("can't %s entrant %d, whose status is %s", r.Type, r.Entrant, s.StatusOf(e))
	}
	if takesRoom(to) {
		err = s.checkReturn(e)
	}
	return facts{&EntrantMoved{Entrant: r.Entrant, Out: to}}, err
}

func (s *State) entrantOf(r request, line *Audited) (*Entrant, error) {
	e := s.Entrant(r.Entrant)
	if e == nil {
		return nil, protocol.Refuse(protocol.NotFound, "there is no entrant %d", r.Entrant)
	}
	line.Entrant = r.Entrant
	return e, nil
}

func (s *State) void(r request, line *Audited) (facts, error) {
	_, err := s.tableOf(r, line)
	return facts{&TableSettled{Place: line.Place, Status: protocol.TableVoid}}, err
}

func (s *State) correct(r request, line *Audited) (facts, error) {
	table, err := s.tableOf(r, line)
	if err != nil {
		return nil, err
	}
	var won Seats
	for _, number := range r.Winners {
		position := slices.Index(table.Entrants, number)
		if position < 0 || won.Has(position) {
			return nil, badOption("winners: entrant %d is named twice, or was not at this table", number)
		}
		won |= 1 << position
	}
	line.Winners = r.Winners
	return facts{&TableSettled{Place: line.Place, Status: protocol.TableCorrected, Won: won}}, nil
}

func (s *State) tableOf(r request, line *Audited) (*Table, error) {
	line.Place = Place{r.Round, r.Table}
	index, found := s.IndexOf(line.Place)
	if !found {
		return nil, protocol.Refuse(protocol.NotFound, "round %d has no table %d", r.Round, r.Table)
	}
	return &s.Tables[index], nil
}
