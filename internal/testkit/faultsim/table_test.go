package faultsim

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/promises"
)

const (
	timerSeconds = 12
	thinking     = 2 * time.Second
	// earlyStart is sent once, while the lobby fills. If it is refused, no replay may accept it.
	earlyStart = "early-start"
)

type temper int

const (
	diligent temper = iota
	lastSecond
	absent
)

type player struct {
	id     string
	temper temper
}

// phase is what a player needs of a frame's public part.
type phase struct {
	name     protocol.Phase
	step     int
	deadline time.Time
}

// table is one game's players, and what they have been shown.
type table struct {
	*world
	id                string
	players           []player
	version, step     int
	over              bool
	earlyStartRefused bool
	evidence          promises.Game
}

func (t *table) key() decider.Key { return decider.Key{Kind: decider.Game, ID: t.id} }

func (w *world) addTable(id string) {
	t := &table{world: w, id: id}
	for seat := range 3 + w.random.IntN(2) {
		p := player{id: fmt.Sprint("p", seat)}
		if odd := temper(w.random.IntN(12)); odd <= absent {
			p.temper = odd
		}
		t.players = append(t.players, p)
		if p.temper == diligent {
			t.evidence.Diligent = append(t.evidence.Diligent, p.id)
		}
	}
	w.tables, w.byID[id] = append(w.tables, t), t
	w.after(w.upTo(stormLasts*2/3), t.create)
}

func (t *table) request(player string, order protocol.Order, then func(*protocol.Refusal)) *request {
	return &request{command: bus.GameCommand(t.id, player, order), then: then}
}

func order(id string, kind protocol.CommandType) protocol.Order {
	return protocol.Order{Command: protocol.Command{ID: id, Type: kind}}
}

// create has the service seat the table, as a tournament does, or has its host open a lobby.
func (t *table) create() {
	create := order("create", protocol.Create)
	create.Table = &protocol.NewTable{Settings: protocol.Settings{
		Options: protocol.Options{MaxRounds: new(2 + t.random.IntN(3))},
		Timers:  protocol.Timers{Choose: new(timerSeconds), Vote: new(timerSeconds), Board: new(timerSeconds)},
	}}
	if t.random.IntN(2) == 0 {
		t.send(t.request(t.players[0].id, create, func(*protocol.Refusal) { t.fill() }))
		return
	}
	for _, p := range t.players {
		create.Table.Seated = append(create.Table.Seated, protocol.Sitter{Player: p.id})
	}
	t.send(t.request("", create, nil))
}

func (t *table) fill() {
	host, coming := t.players[0].id, len(t.players)-1
	early := t.request(host, order(earlyStart, protocol.Start), func(refusal *protocol.Refusal) { t.earlyStartRefused = refusal != nil })
	t.ticket(early)
	t.publishOnce(0, early.command, nil)
	join := order("join", protocol.Join)
	for _, p := range t.players {
		join.Distinct = append(join.Distinct, p.id)
	}
	for _, guest := range t.players[1:] {
		t.send(t.request(guest.id, join, func(*protocol.Refusal) {
			coming--
			if coming == 0 {
				t.after(t.upTo(thinking), func() { t.send(t.request(host, order("start", protocol.Start), nil)) })
			}
		}))
	}
}

// see audits every frame, and acts only on one that is new.
func (t *table) see(frame *frames.Frame, open phase) {
	viewer := t.players[t.random.IntN(len(t.players))].id
	t.evidence.Sightings = append(t.evidence.Sightings, promises.Sighting{Player: viewer, Version: frame.Version, View: promises.Sum(frame.View(viewer))})
	if frame.Version <= t.version {
		return
	}
	t.version, t.over = frame.Version, frame.Final
	if open.step <= t.step {
		return
	}
	t.step = open.step
	for _, p := range t.players {
		var you protocol.You
		if seen := frame.SeatOf(p.id); seen != nil && assert.NoError(t, json.Unmarshal(seen.You, &you)) && you.Legal != nil && p.temper != absent {
			t.plan(p, open, you.Legal)
		}
	}
}

func (t *table) plan(p player, open phase, legal *protocol.Legal) {
	move := order(fmt.Sprint("move-", open.step), protocol.CommandType(open.name))
	move.Step = &open.step
	switch open.name {
	case protocol.PhaseChoose:
		move.Actions = []protocol.Action{legal.Actions[t.random.IntN(len(legal.Actions))]}
	case protocol.PhaseBoard:
		move.Leave = legal.Targets[:legal.Leave]
	default:
		if len(legal.Targets) > 0 && t.random.IntN(5) == 0 {
			move.Expel = &legal.Targets[0]
		}
	}
	r := t.request(p.id, move, nil)
	wait := t.upTo(thinking)
	if p.temper == lastSecond {
		wait = max(open.deadline.Sub(t.now)-t.upTo(100*time.Millisecond), 0)
		r.stored = func() {
			if t.now.Before(open.deadline) {
				t.note("move in the last moment", t.id, p.id)
				t.streams.inTime = append(t.streams.inTime, timely{uint64(len(t.streams.commands)), t, promises.Turn{Player: p.id, Step: open.step}})
			}
		}
	}
	t.after(wait, func() { t.send(r) })
}

// timely is a move that reached the command stream before its deadline.
type timely struct {
	seq   uint64
	table *table
	turn  promises.Turn
}
