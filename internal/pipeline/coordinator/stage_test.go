package coordinator_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/protocol"
)

const (
	timer = 20 * time.Second
	grace = 10 * time.Second
	// beat is the step of the stage's clock, and slack is how closely an outage's ends are known.
	beat  = 250 * time.Millisecond
	slack = time.Second
)

// stage is a core with streams that do exactly as a test says.
type stage struct {
	t        *testing.T
	now      time.Time
	core     *coordinator.Core
	commands []bus.Command
	firstSeq uint64
	records  []decider.Stored
	verdicts map[string]coordinator.Verdict
	parked   []decider.Key

	noGateway, noProjector, noBus bool
	// holdWrites keeps appends in held, and failWrites fails them.
	holdWrites, failWrites bool
	held                   []coordinator.Append
	failed                 []decider.Key
	// shortLoads is how many of the next loads give only a log's first record.
	shortLoads int
}

func newStage(t *testing.T) *stage {
	s := &stage{t: t, now: time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC), firstSeq: 1, verdicts: map[string]coordinator.Verdict{}}
	s.restart()
	return s
}

func keyOf(game string) decider.Key { return decider.Key{Kind: decider.Game, ID: game} }

// newCore recovers from the log, and reads the commands that are not purged.
func (s *stage) newCore() *coordinator.Core {
	recovered := ledger.New(decider.Kinds{decider.Game: domain.Kind})
	for _, stored := range s.records {
		require.NoError(s.t, recovered.Recover(stored, s.load))
	}
	core := coordinator.NewCore(coordinator.CoreConfig{
		Name: fmt.Sprint(s.now, len(s.commands)), Seed: func() [32]byte { return [32]byte{1} },
	}, recovered, s.firstSeq-1)
	for _, command := range s.commands[s.firstSeq-1:] {
		require.NoError(s.t, core.Command(command))
	}
	return core
}

func (s *stage) restart() {
	s.core = s.newCore()
	s.settle()
}

func (s *stage) purge() { s.firstSeq = s.core.PurgeBelow() }

func (s *stage) load(key decider.Key) ([]decider.Stored, error) {
	return slices.DeleteFunc(slices.Clone(s.records), func(stored decider.Stored) bool { return stored.Key != key }), nil
}

func (s *stage) state(game string) *domain.State {
	log, _ := s.load(keyOf(game))
	fold, err := domain.Kind.Replay(game, log)
	require.NoError(s.t, err)
	state, _ := fold.State.(*domain.State)
	return state
}

// put adds a command to the stream, where the core reads it if there is one.
func (s *stage) put(command bus.Command) bus.Command {
	command.Seq, command.Time = uint64(len(s.commands)+1), s.now
	s.commands = append(s.commands, command)
	if s.core != nil {
		require.NoError(s.t, s.core.Command(command))
	}
	return command
}

// send gives the refusal's code, or "" for a command that is accepted or has no verdict yet.
func (s *stage) send(game, player string, order protocol.Order) protocol.Code {
	delete(s.verdicts, order.ID)
	s.put(bus.GameCommand(game, player, order))
	s.settle()
	if refusal := s.verdicts[order.ID].Refusal; refusal != nil {
		return refusal.Code
	}
	return ""
}

func (s *stage) settle() {
	for more := s.core != nil; more; {
		effects := s.core.Advance(s.now)
		more = len(effects.Loads)+len(effects.Appends)+len(effects.Posts) > 0
		for _, record := range effects.Appends {
			s.write(record)
		}
		for _, key := range effects.Loads {
			log, _ := s.load(key)
			if s.shortLoads > 0 {
				s.shortLoads--
				log = log[:1]
			}
			s.core.Loaded(key, log)
		}
		for _, verdict := range effects.Verdicts {
			s.verdicts[verdict.Command.ID] = verdict
		}
		for _, command := range effects.Posts {
			if !s.noBus {
				s.put(command)
			}
		}
		for _, parked := range effects.Parked {
			s.parked = append(s.parked, parked.Key)
		}
	}
}

func (s *stage) write(record coordinator.Append) {
	switch {
	case s.holdWrites:
		s.held = append(s.held, record)
	case s.failWrites:
		s.failed = append(s.failed, record.Key)
	case s.store(record):
		s.core.Appended(record.Key, uint64(len(s.records)))
	default:
		s.core.AppendFailed(record.Key)
	}
}

func (s *stage) store(record coordinator.Append) bool {
	if log, _ := s.load(record.Key); len(log) > 0 && log[len(log)-1].Seq != record.LastSeq {
		return false
	}
	s.records = append(s.records, decider.Stored{Key: record.Key, Seq: uint64(len(s.records) + 1), Data: record.Record})
	return true
}

// release lets the held writes through.
func (s *stage) release() {
	held := s.held
	s.held, s.holdWrites = nil, false
	for _, record := range held {
		s.write(record)
	}
	s.settle()
}

// pass moves the clock on, with the beats of whatever is up.
func (s *stage) pass(duration time.Duration) {
	for until := s.now.Add(duration); s.now.Before(until); {
		s.now = s.now.Add(beat)
		if s.core == nil {
			continue
		}
		if !s.noGateway {
			s.core.HeardGateway(s.now)
		}
		if !s.noProjector {
			s.core.HeardProjector(uint64(len(s.records)), s.now)
		}
		for _, key := range s.failed {
			s.core.AppendFailed(key)
		}
		s.failed = nil
		s.settle()
	}
}

func order(id string, kind protocol.CommandType) protocol.Order {
	return protocol.Order{Command: protocol.Command{ID: id, Type: kind}}
}

// seat starts a game of the players a, b and c.
func (s *stage) seat(game string) {
	create, seconds := order("create", protocol.Create), new(int(timer.Seconds()))
	create.Table = &protocol.NewTable{
		Settings: protocol.Settings{Timers: protocol.Timers{Choose: seconds, Vote: seconds}},
		Seated:   []protocol.Sitter{{Player: "a"}, {Player: "b"}, {Player: "c"}},
	}
	require.Empty(s.t, s.send(game, "", create))
}

func build(id string) protocol.Order {
	move := order(id, protocol.Choose)
	move.Step, move.Actions = new(1), []protocol.Action{protocol.ActionBuild}
	return move
}
