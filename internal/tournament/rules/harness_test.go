package rules_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const owner = "owner"

type (
	plan    = protocol.TournamentPlan
	stage   = protocol.Stage
	command = protocol.TournamentCommand
)

// event drives a tournament as the coordinator and the director do. Each command goes through its stored form.
type event struct {
	*rules.State
	t       testing.TB
	fold    *decider.Fold
	log     []decider.Stored
	now     time.Time
	luck    *rand.Rand
	results []protocol.Result
	// ruleset, if set, replaces the one that the tournament is created with.
	ruleset int
}

func swiss(rounds, size int) plan {
	return plan{TableRules: protocol.TableRules{TableSize: size}, Stages: []stage{{Format: protocol.FormatSwiss, Rounds: rounds}}}
}

func newEvent(t testing.TB, p plan, seed uint64) *event { return newEventUnder(t, 0, p, seed) }

// newEventUnder is one that an earlier release created, with its ruleset.
func newEventUnder(t testing.TB, ruleset int, p plan, seed uint64) *event {
	fold := rules.Kind.NewFold("t1")
	e := &event{State: fold.State.(*rules.State), t: t, ruleset: ruleset, fold: fold, now: time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC), luck: rand.New(rand.NewPCG(seed, 5))}
	e.must(owner, rules.Order{TournamentCommand: command{Type: protocol.DoCreate}, Plan: &p, TextKey: "name"})
	return e
}

// started has the players p1, p2, … as entrants 1, 2, …, and its first round seated.
func started(t testing.TB, p plan, players int) *event {
	e := newEvent(t, p, 1)
	e.join(players)
	e.do(command{Type: protocol.DoStart})
	return e
}

func player(number int) string { return fmt.Sprint("p", number) }

func (e *event) join(count int) {
	for range count {
		e.must(player(len(e.Entrants)+1), rules.NewOrder(protocol.DoJoin))
	}
}

// send gives a command from a player, or from the service if by is empty.
func (e *event) send(by string, body []byte) error {
	require.Less(e.t, len(body), 512<<10)
	caused, err := e.Decide(decider.Command{By: by, System: by == "", Body: body, Now: e.now,
		Seed: func() [32]byte { return [32]byte{byte(e.luck.Uint32()), byte(e.luck.Uint32())} }})
	if err != nil {
		return err
	}
	if len(e.log) == 0 && e.ruleset != 0 {
		caused[0].(*rules.Created).Ruleset = e.ruleset
	}
	data, err := events.Record{Format: events.Format, Prior: len(e.log), At: e.now, Entries: []events.Entry{{By: by, Events: caused}}}.Encode()
	require.NoError(e.t, err)
	require.Less(e.t, len(data), 512<<10)
	e.log = append(e.log, decider.Stored{Seq: uint64(len(e.log) + 1), Data: data})
	_, err = rules.Kind.Apply(e.fold, e.log[len(e.log)-1])
	require.NoError(e.t, err)
	return nil
}

func (e *event) must(by string, order rules.Order) {
	e.t.Helper()
	require.NoError(e.t, e.send(by, order.Encode()))
}

// try sends a command with words, then takes the steps that are due.
func (e *event) try(by string, c command) protocol.Code {
	defer e.settle()
	return protocol.CodeOf(e.send(by, rules.Order{TournamentCommand: c, TextKey: "why"}.Encode()))
}

func (e *event) do(c command) {
	e.t.Helper()
	require.Empty(e.t, e.try(owner, c))
}

func (e *event) settle() {
	for alarm := e.Alarm(); !alarm.IsZero() && !alarm.After(e.now); alarm = e.Alarm() {
		require.NoError(e.t, e.send("", e.Wake()))
		require.False(e.t, alarm.Equal(e.Alarm()), "a wake must change the alarm")
	}
}

func (e *event) wait(d time.Duration) {
	e.now = e.now.Add(d)
	e.settle()
}

// upload imports new entrants, in parts.
func (e *event) upload(rows []rules.RosterRow) {
	upload := rules.Upload{Batch: fmt.Sprint("b", len(e.log)), Imports: len(e.Imports)}
	for ; upload.Offset < len(rows); upload.Offset += len(upload.Rows) {
		upload.Rows = rows[upload.Offset:min(len(rows), upload.Offset+rules.RowsPerPart)]
		e.must(owner, rules.Order{TournamentCommand: command{Type: rules.StageRoster}, Upload: &upload})
	}
	upload.Rows = nil
	e.must(owner, rules.Order{TournamentCommand: command{Type: protocol.DoImport}, Upload: &upload})
}

func (e *event) claim(by string, number, generation int) protocol.Code {
	order := rules.Order{TournamentCommand: command{Type: protocol.DoClaim, Entrant: number}, Generation: generation}
	return protocol.CodeOf(e.send(by, order.Encode()))
}

func (e *event) openTables() (indexes []int) {
	for index := range e.Tables {
		if e.Tables[index].Status == protocol.TableOpen {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// result makes up a game's result, in which fate gives each entrant's status and number of moves.
func (e *event) result(index int, fate func(number int) (protocol.Status, int)) protocol.Result {
	place := e.PlaceOf(index)
	result := protocol.Result{Origin: &protocol.Origin{Round: place.Round, Table: place.Table}, Ending: protocol.Stranded}
	for _, number := range e.Tables[index].Entrants {
		status, moves := fate(number)
		if status == protocol.Boarded {
			result.Ending = protocol.Sailed
		}
		result.Seats = append(result.Seats, protocol.SeatResult{Player: e.Entrant(number).LastPlayer(), Status: status, Moves: moves})
	}
	return result
}

func (e *event) report(results ...protocol.Result) {
	e.results = append(e.results, results...)
	for len(results) > 0 {
		order := rules.NewOrder(rules.Results)
		for ; len(results) > 0 && len(order.Results) < 1000; results = results[1:] {
			order.Results = append(order.Results, rules.ScoreOf(results[0]))
		}
		e.must("", order)
	}
}

// play finishes every open table, and takes the steps that follow.
func (e *event) play(fate func(number int) (protocol.Status, int)) {
	e.finishAll(fate)
	e.settle()
}

func (e *event) finishAll(fate func(number int) (protocol.Status, int)) {
	var results []protocol.Result
	for _, index := range e.openTables() {
		results = append(results, e.result(index, fate))
	}
	e.report(results...)
}

func (e *event) byLuck(int) (protocol.Status, int) {
	if e.luck.IntN(5) < 3 {
		return protocol.Boarded, 4
	}
	return protocol.Left, 4
}

func winners(numbers ...int) func(int) (protocol.Status, int) {
	return func(number int) (protocol.Status, int) {
		for _, winner := range numbers {
			if winner == number {
				return protocol.Boarded, 4
			}
		}
		return protocol.Left, 4
	}
}

func (e *event) standings() []rules.Line {
	lines := e.Count()
	rules.Rank(lines, e.NextCut())
	return lines
}

func (e *event) status(number int) protocol.EntrantStatus { return e.StatusOf(e.Entrant(number)) }

// requireDurable checks that a replay of the log and a snapshot both give the state back.
func (e *event) requireDurable() {
	replayed, err := rules.Kind.Replay(e.ID, e.log)
	require.NoError(e.t, err)
	require.Equal(e.t, e.State, replayed.State)
	snapshot, err := json.Marshal(e.State)
	require.NoError(e.t, err)
	restored := rules.New(e.ID)
	require.NoError(e.t, json.Unmarshal(snapshot, restored))
	require.Equal(e.t, e.State, restored)
}
