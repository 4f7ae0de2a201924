package domain

import (
	"cmp"
	"slices"
	"strconv"
	"unicode/utf8"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// BotPrefix begins the player ID of a bot that a table adds itself. Its number follows.
const BotPrefix = "bot-"

const maxEntropyCharacters = 64

func (s *State) join(request *Request) ([]events.Event, error) {
	if err := checkEntropy(request.Entropy); err != nil {
		return nil, err
	}
	if seat, seated := s.SeatOf(request.By); seated {
		return s.rejoin(seat, request)
	}
	if request.By == "" {
		return nil, protocol.Refuse(protocol.Malformed, "a join needs a player")
	}
	if err := cmp.Or(s.checkLobby(), s.checkNotRemoved(request.By), s.checkRoom(), s.checkName(request)); err != nil {
		return nil, err
	}
	return only(&events.Joined{Player: request.By, Entropy: request.Entropy})
}

// rejoin may replace a player's entropy. The seed is secret, so trying again lets nobody pick a deal.
func (s *State) rejoin(seat int, request *Request) ([]events.Event, error) {
	switch {
	case s.Playing():
		return s.comeBack(seat, request.Now), nil
	case s.Finished() || request.Entropy == "" || request.Entropy == s.Entropy[seat]:
		return nil, nil
	}
	return only(&events.Rejoined{Player: request.By, Entropy: request.Entropy})
}

func (s *State) leave(request *Request) ([]events.Event, error) {
	seat, err := s.seatOfSender(request)
	if err != nil || s.Finished() {
		return nil, err
	}
	if s.Playing() {
		return s.goAway(seat, request.Now), nil
	}
	if request.By != s.HostPlayer {
		return only(&events.Departed{Player: request.By, Host: s.HostPlayer})
	}
	// Seats are in the order of joining, so the role goes to the person who joined earliest.
	if people := s.peopleOtherThan(request.By); len(people) > 0 {
		return only(&events.Departed{Player: request.By, Host: people[0].Player})
	}
	return []events.Event{&events.Departed{Player: request.By}, &events.Ended{Ending: protocol.Abandoned}}, nil
}

func (s *State) addBot(request *Request) ([]events.Event, error) {
	if err := cmp.Or(s.checkHost(request), s.checkLobby(), CheckStrength(request.Strength), s.checkRoom()); err != nil {
		return nil, err
	}
	return only(&events.Joined{Player: s.freeBotID(), Bot: cmp.Or(request.Strength, protocol.Normal)})
}

func (s *State) remove(request *Request) ([]events.Event, error) {
	if err := cmp.Or(s.checkHost(request), s.checkLobby()); err != nil {
		return nil, err
	}
	if _, seated := s.SeatOf(request.Player); !seated || request.Player == request.By {
		return nil, protocol.Refuse(protocol.IllegalMove, "remove must name another player in this lobby")
	}
	return only(&events.Departed{Player: request.Player, Removed: true, Host: s.HostPlayer})
}

func (s *State) configure(request *Request) ([]events.Event, error) {
	if request.Settings == nil {
		return nil, protocol.Refuse(protocol.Malformed, "configure needs settings")
	}
	if err := cmp.Or(s.checkHost(request), s.checkLobby(), CheckSettings(*request.Settings)); err != nil {
		return nil, err
	}
	settings := withDefaults(*request.Settings)
	if len(s.peopleOtherThan(request.By)) > 0 && s.Sealed() && settings.Record != protocol.RecordSealed {
		return nil, protocol.Because("stays_sealed", "field", "record").Refuse(protocol.Conflict, "others sat down at a sealed table, so its record must stay sealed")
	}
	configured := &events.Configured{Settings: settings}
	if version := ruleset.ForPreset(settings.Preset).Version; version != s.RulesVersion {
		configured.RulesVersion = version
	}
	return only(configured)
}

func (s *State) start(request *Request) ([]events.Event, error) {
	if err := cmp.Or(s.checkHost(request), s.checkLobby(), s.checkEnoughPlayers()); err != nil {
		return nil, err
	}
	d := s.draft(request.Now)
	d.setUp()
	return d.events, nil
}

func (s *State) freeBotID() string {
	for number := 1; ; number++ {
		id := BotPrefix + strconv.Itoa(number)
		if _, taken := s.SeatOf(id); !taken {
			return id
		}
	}
}

func (s *State) checkLobby() error {
	switch {
	case s.Finished():
		return protocol.Refuse(protocol.AlreadyStarted, "this table is over")
	case s.Playing():
		return protocol.Refuse(protocol.AlreadyStarted, "the game has started")
	}
	return nil
}

func (s *State) checkRoom() error {
	if len(s.Seats) >= MaxSeats {
		return protocol.Refuse(protocol.TableFull, "a table has at most %d seats", MaxSeats)
	}
	return nil
}

func (s *State) checkEnoughPlayers() error {
	if len(s.Seats) < MinSeats {
		return protocol.Because("players_needed", "min", MinSeats, "count", len(s.Seats)).Refuse(protocol.TooFewPlayers, "a game needs %d players, and has %d", MinSeats, len(s.Seats))
	}
	return nil
}

func (s *State) checkNotRemoved(player string) error {
	if slices.Contains(s.Removed, player) {
		return protocol.Because("removed_by_host").Refuse(protocol.Forbidden, "the host removed you from this table")
	}
	return nil
}

// checkName relies on the gateway's comparison, since the log holds no names.
func (s *State) checkName(request *Request) error {
	var unchecked error
	for _, seat := range s.Seats {
		switch {
		case slices.Contains(request.Namesakes, seat.Player):
			return protocol.Refuse(protocol.NameTaken, "someone at this table has a name like yours")
		case seat.Bot == "" && !slices.Contains(request.Distinct, seat.Player):
			unchecked = protocol.Refuse(protocol.Recheck, "someone sat down after the names were compared")
		}
	}
	return unchecked
}

func checkEntropy(entropy string) error {
	if utf8.RuneCountInString(entropy) > maxEntropyCharacters {
		return protocol.Refuse(protocol.Malformed, "entropy may have up to %d characters", maxEntropyCharacters)
	}
	return nil
}

// CheckStrength refuses, with bad_option, a strength that is given and is no bot's.
func CheckStrength(strength protocol.Strength) error {
	if strength != "" && !slices.Contains(protocol.Strengths, strength) {
		return protocol.Refuse(protocol.BadOption, "strength must be easy, normal, hard or expert, not %.40q", strength)
	}
	return nil
}

// Awaited counts those who are invited to a lobby and have not sat down.
func (s *State) Awaited() (count int) {
	if s.Phase != protocol.PhaseLobby {
		return 0
	}
	for _, player := range s.Invited {
		if _, seated := s.SeatOf(player); !seated && !slices.Contains(s.Removed, player) {
			count++
		}
	}
	return count
}
