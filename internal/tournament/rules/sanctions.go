package rules

import (
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

// Moderate is the service's command that brings the site's moderators' word to the tournament.
const Moderate protocol.TournamentAction = "moderate"

var sanctions = topic{events: facts{&Moderated{}, &Suspended{}, &TakenDown{}, &PutBack{}}}

var errTakenDown = protocol.Because("taken_down").Refuse(protocol.Forbidden, "the site's moderators have taken this tournament down")

// Moderated is what holds for a Player, or else for the tournament, as of so many events of their moderation log.
type Moderated struct {
	Player    string `json:"player,omitempty"`
	AsOf      int    `json:"as_of"`
	Banned    bool   `json:"banned,omitempty"`
	Erased    bool   `json:"erased,omitempty"`
	Unlisted  bool   `json:"unlisted,omitempty"`
	TakenDown bool   `json:"taken_down,omitempty"`
	Official  bool   `json:"official,omitempty"`
}

// IsListed says that the tournament belongs on the public list.
func (s *State) IsListed() bool { return s.Plan.Public && !s.Moderation[""].Unlisted && !s.Down }

// IsOfficial says that a moderator has marked it as the site's own.
func (s *State) IsOfficial() bool { return s.Moderation[""].Official }

func (s *State) moderate(r request) facts {
	news := r.Moderated
	if news == nil || news.AsOf <= s.Moderation[news.Player].AsOf {
		return nil
	}
	if news.Player != "" && s.Ended() && !s.Moderation[news.Player].Banned {
		return nil // A ban leaves what is over as it is.
	}
	return slices.Concat(facts{news}, s.suspend(*news), s.takeDown(*news, r.now))
}

// suspend withdraws a banned entrant, and puts them back after the ban if they could come back by themselves.
func (s *State) suspend(news Moderated) facts {
	number := s.NumberOf(news.Player)
	e := s.Entrant(number)
	switch {
	case e == nil || s.Ended() || news.Banned == e.Suspended:
		return nil
	case news.Banned && takesRoom(e.Out):
		return facts{&Suspended{Entrant: number, Suspended: true, From: e.Out}, &EntrantMoved{Entrant: number, Out: protocol.EntrantWithdrawn}}
	case news.Banned:
		return facts{&Suspended{Entrant: number, Suspended: true, From: e.Out}}
	case e.Out == protocol.EntrantWithdrawn && takesRoom(e.BeforeBan) && e.Cuts == s.Cuts && s.checkReturn(1) == nil && !news.Erased && !e.PlaceLost:
		return facts{&Suspended{Entrant: number}, &EntrantMoved{Entrant: number, Out: e.BeforeBan}}
	}
	return facts{&Suspended{Entrant: number}}
}

// takeDown follows a moderator's word, and the owner's ban unless a co-organiser remains.
func (s *State) takeDown(news Moderated, now time.Time) facts {
	of := func(player string) Moderated {
		if player == news.Player {
			return news
		}
		return s.Moderation[player]
	}
	remains := slices.ContainsFunc(s.Organisers, func(player string) bool { return !of(player).Banned && !of(player).Erased })
	down := of("").TakenDown || of(s.Owner).Banned && !remains && (s.Down || !s.Ended())
	switch {
	case down == s.Down:
		return nil
	case down && s.Status == protocol.TournamentRunning:
		return facts{&TakenDown{Pauses: true}, &StatusChanged{Status: protocol.TournamentPaused}}
	case down:
		return facts{&TakenDown{}}
	case s.PausedByTakeDown && s.Status == protocol.TournamentPaused:
		return append(facts{&PutBack{}}, s.resumption(now)...)
	}
	return facts{&PutBack{}}
}

// Bars says who may not use their seat at a table, and why.
func (s *State) Bars(index int) map[string]protocol.Bar {
	bars := map[string]protocol.Bar{}
	for _, number := range s.Tables[index].Entrants {
		e := s.Entrant(number)
		for _, former := range e.Former {
			if !slices.Contains(s.Tables[index].Entrants, s.NumberOf(former)) {
				bars[former] = protocol.BarReplaced
			}
		}
		if e.Bot == "" && (isRuling(e.Out) || e.Suspended) {
			bars[e.LastPlayer()] = protocol.BarOut
		}
	}
	return bars
}

// MayHaveBarred says false if no table has ever had a bar.
func (s *State) MayHaveBarred() bool { return s.Barrings+s.Moderations > 0 }

func (*Moderated) EventType() string { return "moderated" }

func (e *Moderated) apply(s *State, _ time.Time) {
	if s.Moderation == nil {
		s.Moderation = map[string]Moderated{}
	}
	s.Moderation[e.Player] = *e
	s.Moderations++
	s.reviewPlaces()
}

// Suspended marks an entrant while their player is banned. From is why they were out before, if they were.
type Suspended struct {
	Entrant   int                    `json:"entrant"`
	Suspended bool                   `json:"suspended,omitempty"`
	From      protocol.EntrantStatus `json:"from,omitempty"`
}

func (*Suspended) EventType() string { return "suspended" }

func (e *Suspended) apply(s *State, _ time.Time) {
	entrant := s.Entrant(e.Entrant)
	entrant.Suspended, entrant.BeforeBan = e.Suspended, e.From
}

// TakenDown closes the tournament, and hides its texts. Pauses says that it was running.
type TakenDown struct {
	Pauses bool `json:"pauses,omitempty"`
}

func (*TakenDown) EventType() string { return "taken_down" }

func (e *TakenDown) apply(s *State, _ time.Time) { s.Down, s.PausedByTakeDown = true, e.Pauses }

// PutBack undoes TakenDown.
type PutBack struct{}

func (*PutBack) EventType() string { return "put_back" }

func (*PutBack) apply(s *State, _ time.Time) { s.Down, s.PausedByTakeDown = false, false }
