package domain

import (
	"slices"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// Request is a command whose body has been read. Its other fields are decider.Command's.
type Request struct {
	protocol.Order
	By     string
	System bool
	Now    time.Time
	Seed   func() [32]byte
	// RulesVersion makes a Create use an earlier version of its preset, to play a record again.
	RulesVersion int
}

type handler func(*State, *Request) ([]events.Event, error)

var playerCommands = map[protocol.CommandType]handler{
	protocol.Create:    (*State).create,
	protocol.Join:      (*State).join,
	protocol.Leave:     (*State).leave,
	protocol.AddBot:    (*State).addBot,
	protocol.Remove:    (*State).remove,
	protocol.Configure: (*State).configure,
	protocol.Start:     (*State).start,
	protocol.Choose:    (*State).move,
	protocol.Vote:      (*State).move,
	protocol.Board:     (*State).move,
	protocol.Pause:     (*State).pause,
	protocol.Resume:    (*State).resume,
	protocol.ClaimHost: (*State).claimHost,
}

var systemCommands = map[protocol.CommandType]handler{
	protocol.TimeOut:  (*State).timeOut,
	protocol.Extend:   (*State).extend,
	protocol.Prolong:  (*State).prolong,
	protocol.Reseat:   (*State).reseat,
	protocol.SetBars:  (*State).setBars,
	protocol.Abort:    (*State).abort,
	protocol.KeepHost: (*State).keepHost,
	protocol.PassHost: (*State).passHost,
}

// Decide implements decider.State.
func (s *State) Decide(command decider.Command) ([]events.Event, error) {
	request := Request{By: command.By, System: command.System, Now: command.Now, Seed: command.Seed}
	if fastjson.Unmarshal(command.Body, &request.Order) != nil {
		return nil, protocol.Refuse(protocol.Malformed, "the command is not a JSON object of the right shape")
	}
	return s.Judge(&request)
}

// Judge is Decide for a command that is already read.
func (s *State) Judge(request *Request) ([]events.Event, error) {
	handle := playerCommands[request.Type]
	if handle == nil && request.System {
		handle = systemCommands[request.Type]
	}
	switch {
	case handle == nil:
		return nil, protocol.Refuse(protocol.Malformed, "unknown command type %.40q", request.Type)
	case request.By == "" && !request.System:
		return nil, protocol.Refuse(protocol.Unauthenticated, "only a player can send a command")
	case s.Phase == "" && request.Type != protocol.Create:
		return nil, protocol.Refuse(protocol.NotFound, "there is no such table")
	case s.bars(request.By):
		return nil, protocol.Because("barred").Refuse(protocol.NotSeated, "this seat is no longer yours; the tournament's page says why")
	}
	decided, err := handle(s, request)
	if err == nil && s.HostClaim != nil && request.By == s.HostPlayer {
		decided = slices.Insert(decided, 0, events.Event(&events.HostKept{}))
	}
	return decided, err
}

// Submit judges a request and applies its events, for those who play a game in memory.
func (s *State) Submit(request *Request) ([]events.Event, error) {
	decided, err := s.Judge(request)
	for i := 0; err == nil && i < len(decided); i++ {
		err = s.Evolve(decided[i], request.Now)
	}
	return decided, err
}

// draft is a scratch copy of a state, for a decision whose later events depend on its earlier ones.
type draft struct {
	State
	now    time.Time
	events []events.Event
}

func (s *State) draft(now time.Time) *draft {
	d := &draft{State: *s, now: now.UTC()}
	d.Seats = slices.Clone(s.Seats)
	return d
}

func (d *draft) emit(event events.Event) {
	if err := d.apply(event, d.now); err != nil {
		panic(err) // Only an event type that apply lacks can cause this.
	}
	d.events = append(d.events, event)
}

func only(event events.Event) ([]events.Event, error) { return []events.Event{event}, nil }

func (s *State) seatOfSender(request *Request) (int, error) {
	seat, seated := s.SeatOf(request.By)
	if !seated {
		return 0, protocol.Refuse(protocol.NotSeated, "you have no seat at this table")
	}
	return seat, nil
}

func (s *State) checkHost(request *Request) error {
	if _, err := s.seatOfSender(request); err != nil {
		return err
	}
	if request.By != s.HostPlayer {
		return protocol.Refuse(protocol.NotHost, "only the host may send %s", request.Type)
	}
	return nil
}
