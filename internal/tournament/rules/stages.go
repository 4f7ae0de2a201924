package rules

import (
	"time"

	"hellapagos/internal/protocol"
)

const (
	checkInLead = time.Hour
	// maxIdle cancels a tournament that everyone has left, so that it leaves memory.
	maxIdle = 180 * 24 * time.Hour
)

// Alarm is when the tournament's next step is due, or else when it is given up.
func (s *State) Alarm() time.Time {
	if due := s.nextStep(); !due.IsZero() || s.Status == "" || s.Ended() {
		return due
	}
	if s.isOvertaken() {
		return s.Next.Start
	}
	if s.Status == protocol.TournamentOpen && s.Plan.StartsAt != nil {
		return later(s.Touched, *s.Plan.StartsAt).Add(maxIdle)
	}
	return later(s.Touched, s.StageStart()).Add(maxIdle)
}

// nextStep is zero while the tournament waits for people or games.
func (s *State) nextStep() time.Time {
	switch {
	case s.Down:
		return time.Time{}
	case s.placesAreDue():
		return s.atOnce()
	case s.Status == protocol.TournamentOpen:
		return s.openingAlarm()
	case s.Status != protocol.TournamentRunning || s.Waiting:
		return time.Time{}
	case s.WaitsForPlayers():
		return s.Until
	case s.Seating && s.stage().Format == protocol.FormatArena:
		return s.arenaAlarm()
	case s.Playing && !s.Seating && s.Open > 0:
		return time.Time{}
	case !s.Short && !s.StageStart().IsZero():
		return later(s.Until, s.StageStart())
	case !s.Playing && !s.Short && !s.Until.IsZero() && s.roundFollows():
		return s.Until
	}
	return s.atOnce()
}

// atOnce is a time long past, and another after each event, since a step must change the alarm.
func (s *State) atOnce() time.Time { return time.Unix(int64(s.Events), 0).UTC() }

// Wake is the command that takes the next step.
func (s *State) Wake() []byte {
	order := NewOrder(Advance)
	order.Deadline = s.Alarm()
	return order.Encode()
}

func (s *State) openingAlarm() time.Time {
	switch {
	case !s.checkInIsOpen():
		return s.Plan.StartsAt.Add(-checkInLead)
	case s.Plan.StartsAt != nil && s.Census.Active >= minTable:
		return *s.Plan.StartsAt
	}
	return time.Time{}
}

// advance takes one step. The alarm then rings again for the next.
func (s *State) advance(now time.Time) facts {
	switch {
	case s.nextStep().IsZero():
		return facts{&StatusChanged{Status: protocol.TournamentCancelled}}
	case s.placesAreDue():
		return s.givePlaces()
	case !s.checkInIsOpen():
		return facts{&CheckInOpened{}}
	case s.Status == protocol.TournamentOpen:
		return s.begin()
	case s.WaitsForPlayers() && (s.Short || s.Stage == len(s.Plan.Stages)):
		return s.stopWaiting()
	case s.lacksPlayers():
		return facts{&FellShort{Until: now.Add(shortageWait)}}
	case s.Seating:
		return s.seatMore(now)
	case s.Playing:
		ended := &RoundEnded{}
		if s.Plan.BreakSeconds > 0 {
			ended.Until = now.Add(seconds(s.Plan.BreakSeconds))
		}
		return facts{ended}
	case s.roundFollows():
		return s.beginRound(now)
	case s.Stage < len(s.Plan.Stages) && s.mayGoOn():
		return facts{s.reach(s.Stage + 1)}
	}
	cutShort := s.stage().Format == protocol.FormatFinal && s.StageRound > 0 && s.finalGoesOn(s.stage())
	return facts{&StatusChanged{Status: protocol.TournamentOver, CutShort: cutShort}}
}

func (s *State) begin() facts {
	return facts{&StatusChanged{Status: protocol.TournamentRunning}, s.reach(1)}
}

// reach passes over a cut, which is made only when the stage after it begins.
func (s *State) reach(number int) *StageReached {
	stage := s.Plan.Stages[number-1]
	if stage.Format == protocol.FormatCut {
		return &StageReached{Stage: number + 1, Wait: stage.Wait || s.Plan.Stages[number].Wait}
	}
	return &StageReached{Stage: number, Wait: stage.Wait}
}

// mayGoOn says that there are players enough for a round, or that it will wait for them.
func (s *State) mayGoOn() bool { return s.Census.Active >= minTable || s.ruleset().waitsForPlayers }

// roundFollows says whether the stage has another round to play.
func (s *State) roundFollows() bool {
	stage := s.stage()
	switch {
	case !s.mayGoOn():
		return false
	case stage.Format == protocol.FormatSwiss:
		return s.StageRound < stage.Rounds
	case stage.Format == protocol.FormatFinal:
		return s.finalGoesOn(stage)
	}
	return s.StageRound == 0
}

// finalGoesOn is the final's rule: a series of games, and extra ones while the lead is shared.
func (s *State) finalGoesOn(stage protocol.Stage) bool {
	played, wins := 0, map[int]int{}
	// Each round of the final is one table, so they are the last ones.
	for i := len(s.Tables) - 1; i >= 0 && s.isFinal(&s.Tables[i]); i-- {
		if table := &s.Tables[i]; table.Counts() {
			played++
			for position, number := range table.Entrants {
				wins[number] += s.ruleset().points(table.Won, position)
			}
		}
	}
	best, leaders := -1, 0
	for number, count := range wins {
		switch {
		case s.Entrant(number).Out == protocol.EntrantDisqualified:
		case count > best:
			best, leaders = count, 1
		case count == best:
			leaders++
		}
	}
	return played < stage.Games || (leaders > 1 && played < stage.Games+*stage.ExtraGames)
}

func (s *State) beginRound(now time.Time) facts {
	var caused facts
	if top := s.cutBefore(s.Stage); top > 0 && s.StageRound == 0 {
		caused = append(caused, s.cut(top))
	}
	began := &RoundBegan{}
	if stage := s.stage(); stage.Format == protocol.FormatArena {
		began.Until = now.Add(seconds(stage.Seconds))
	}
	return append(caused, began)
}

// cutBefore is how many may play a stage, or 0 for everyone who is left.
func (s *State) cutBefore(number int) int {
	top := 0
	if number > 1 {
		top = s.Plan.Stages[number-2].Top
	}
	if s.Plan.Stages[number-1].Format == protocol.FormatFinal {
		if size := tableSizeOf(s.Plan, number); top == 0 || top > size {
			return size
		}
	}
	return top
}

// NextCut is how many will pass the next cut, or 0 if none is to come.
func (s *State) NextCut() int {
	if s.Ended() || s.Stage == 0 {
		return 0
	}
	for number := s.Stage + min(s.StageRound, 1); number <= len(s.Plan.Stages); number++ {
		if top := s.cutBefore(number); top > 0 {
			return top
		}
	}
	return 0
}

func (s *State) cut(top int) *CutMade {
	passed := make([]byte, (len(s.Entrants)+7)/8)
	lines := s.Count()
	Rank(lines, top)
	for _, line := range lines {
		if i := line.Entrant - 1; line.Qualifies {
			passed[i/8] |= 1 << (i % 8)
		}
	}
	return &CutMade{Passed: passed}
}

// seatMore seats the next part of a round, or the next wave of an arena.
func (s *State) seatMore(now time.Time) facts {
	arena := s.stage().Format == protocol.FormatArena
	if arena && (s.Overtime || !now.Before(s.Until) || s.Census.Free < minTable) {
		return s.closeArena()
	}
	if s.Census.Free < minTable {
		return facts{&SeatingClosed{}}
	}
	tables, all := s.seatPart()
	if all && !arena {
		return facts{&TablesSeated{Tables: tables}, &SeatingClosed{}}
	}
	return facts{&TablesSeated{Tables: tables}}
}

func (s *State) tableSize() int { return tableSizeOf(s.Plan, s.Stage) }
