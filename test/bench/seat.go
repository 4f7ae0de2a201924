//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/coder/websocket"

	"hellapagos/internal/protocol"
)

// seat is one player's socket. The generator shares two cores with the server, so it reads of a
// view only the head and, once a step, the legal moves.
type seat struct {
	table *table
	conn  *websocket.Conn
	// step is the last one for which the seat has worked out its move.
	step int

	// The crowd's lock guards the rest.
	// seenAt is when each version, or a later one, first arrived.
	seenAt []time.Time
	// next is the move to send, and unanswered those that await their acks, oldest first.
	next       []byte
	unanswered []move
}

// move is one command, on its way to being seen by all.
type move struct {
	by        *seat
	due, sent time.Time
	version   int
}

// head is what the generator needs of every view.
type head struct {
	version, step int
	phase         protocol.Phase
}

func readHead(view []byte) head {
	_, phase, _ := bytes.Cut(view, []byte(`"phase":"`))
	phase, _, _ = bytes.Cut(phase, []byte(`"`))
	return head{numberAfter(view, `"version":`), numberAfter(view, `"step":`), protocol.Phase(phase)}
}

func numberAfter(data []byte, key string) (number int) {
	_, digits, _ := bytes.Cut(data, []byte(key))
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			break
		}
		number = 10*number + int(digit-'0')
	}
	return number
}

// listen returns nil once the seat has seen the end, and has had all of its acks.
func (s *seat) listen() error {
	var frame bytes.Buffer
	crowd, over := s.table.crowd, false
	for !over || crowd.awaitsAck(s) {
		_, reader, err := s.conn.Reader(context.Background())
		if frame.Reset(); err == nil {
			_, err = frame.ReadFrom(reader)
		}
		if err != nil {
			return err
		}
		switch data := frame.Bytes(); {
		case bytes.HasPrefix(data, []byte(`{"type":"view"`)):
			seen := readHead(data)
			over = seen.phase == protocol.PhaseOver
			crowd.saw(s, seen.version, time.Now())
			err = s.consider(seen, data)
		case bytes.HasPrefix(data, []byte(`{"type":"ack"`)):
			crowd.acknowledged(s, numberAfter(data, `"version":`))
		case !bytes.HasPrefix(data, []byte(`{"type":"ping"`)):
			err = fmt.Errorf("the server sent %s", data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// consider offers the seat's move, at the first view of a step.
func (s *seat) consider(seen head, frame []byte) error {
	if seen.step == s.step {
		return nil
	}
	s.step = seen.step
	var you protocol.You
	_, private, _ := bytes.Cut(frame, []byte(`"you":`))
	if err := json.Unmarshal(bytes.TrimSuffix(private, []byte("}}")), &you); err != nil || you.Legal == nil {
		return err
	}
	command, err := json.Marshal(legalMove(seen, you.Legal))
	if err != nil {
		return err
	}
	return s.table.crowd.offer(s, command)
}

// legalMove is random, but avoids death, and seldom votes to expel, so that the seats stay taken.
func legalMove(seen head, legal *protocol.Legal) protocol.Command {
	const votesPerExpulsion = 8
	command := protocol.Command{
		ID:   fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()),
		Type: protocol.CommandType(seen.phase), Step: &seen.step,
	}
	switch {
	case seen.phase == protocol.PhaseChoose:
		actions := slices.DeleteFunc(slices.Clone(legal.Actions), func(a protocol.Action) bool { return slices.Contains(legal.Fatal, a) })
		if len(actions) == 0 {
			actions = legal.Actions
		}
		command.Actions = []protocol.Action{actions[rand.N(len(actions))]}
	case seen.phase == protocol.PhaseBoard:
		command.Leave = legal.Targets[:legal.Leave]
	case len(legal.Targets) > 0 && rand.N(votesPerExpulsion) == 0:
		command.Expel = &legal.Targets[rand.N(len(legal.Targets))]
	}
	return command
}
