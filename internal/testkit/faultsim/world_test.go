package faultsim

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/testkit/promises"
)

const (
	// stormLasts is how long faults go on, and healingLasts how long everything then has to end.
	stormLasts   = time.Minute
	healingLasts = 10 * time.Minute
)

var (
	epoch = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	kinds = decider.Kinds{decider.Game: domain.Kind}
)

// world is one run.
type world struct {
	random *rand.Rand
	now    time.Time
	agenda agenda
	healed bool
	plant  promises.Breach

	streams      streams
	gateway      gateway
	coordinators []*coordinatorNode
	projectors   []*projectorNode
	tables       []*table
	byID         map[string]*table

	// happened counts each kind of fault, and complaints are what went wrong outside the audit.
	happened   map[string]int
	complaints []string
	trace      func(format string, args ...any)
}

// tablesIn makes a third of the worlds tiny, as a lone table has no other's clock to lean on.
func tablesIn(seed uint64) int { return []int{1, 12, 2, 30, 5, 10}[seed%6] }

func newWorld(seed uint64) *world {
	w := &world{random: rand.New(rand.NewPCG(seed, 0)), now: epoch, byID: map[string]*table{}, happened: map[string]int{}}
	w.streams, w.gateway = newStreams(), gateway{waiting: map[uint64]*request{}}
	for number := range tablesIn(seed) {
		w.addTable(fmt.Sprint("game", number))
	}
	return w
}

// run ends by healing, and demands that everything then comes to rest.
func (w *world) run() *promises.Report {
	w.startCoordinator()
	w.startProjector()
	w.startGateway()
	w.after(w.upTo(meanFaultGap), w.strike)
	w.after(stormLasts, func() { w.healed = true })
	for limit := epoch.Add(stormLasts + healingLasts); w.now.Before(limit); {
		next, _ := heap.Pop(&w.agenda).(appointment)
		second := w.now.Unix()
		w.now = next.at
		next.do()
		if w.healed && w.now.Unix() != second && w.unrest() == "" {
			break
		}
	}
	if unrest := w.unrest(); unrest != "" {
		w.complain("no convergence: %s", unrest)
	}
	return w.audit()
}

func (w *world) unrest() string {
	for _, t := range w.tables {
		if !t.over {
			return t.id + " has not been seen to end"
		}
	}
	if len(w.gateway.waiting) > 0 {
		return "a command has no answer"
	}
	if len(w.coordinators) != 1 || len(w.projectors) != 1 {
		return "a role has no single owner"
	}
	if c := w.coordinators[0]; c.core == nil || c.core.Live() > 0 || w.streams.firstSeq <= uint64(len(w.streams.commands)) {
		return "the coordinator still holds a game, or the command stream is not purged"
	}
	if p := w.projectors[0]; p.ledger == nil || len(p.ledger.Live) > 0 || p.ledger.Seq < uint64(len(w.streams.records)) {
		return "the projector still holds a game, or is behind"
	}
	return ""
}

func (w *world) audit() *promises.Report {
	for _, move := range w.streams.inTime {
		move.table.evidence.InTime = append(move.table.evidence.InTime, move.turn)
	}
	games := map[string]*promises.Game{}
	for _, t := range w.tables {
		result, stored := w.streams.results[t.key()]
		t.evidence.Log, t.evidence.HasResult = w.streams.logs[t.key()], stored
		games[t.id] = &t.evidence
		fold, err := domain.Kind.Replay(t.id, t.evidence.Log)
		if err != nil {
			continue
		}
		if string(result.Result) != string(fold.State.Result()) && stored {
			w.complain("%s has a result that its log does not give", t.id)
		}
		if _, accepted := fold.Answers.To(t.players[0].id, earlyStart); accepted && t.earlyStartRefused {
			w.complain("%s was started by a command that had been refused", t.id)
		}
	}
	return promises.Check(games, nameOf)
}

func nameOf(player string) string { return "Name of " + player }

func (w *world) complain(format string, args ...any) {
	w.complaints = append(w.complaints, fmt.Sprintf(format, args...))
}

func (w *world) note(what string, details ...any) {
	w.happened[what]++
	if w.trace != nil {
		w.trace("%s %s %v", w.now.Format(time.StampMilli), what, details)
	}
}

// mishap happens with the given odds in a hundred, until the world has healed.
func (w *world) mishap(percent int, what string) bool {
	if w.healed || w.random.IntN(100) >= percent {
		return false
	}
	w.note(what)
	return true
}

func (w *world) upTo(longest time.Duration) time.Duration {
	return time.Duration(w.random.Int64N(int64(longest)))
}

func (w *world) latency() time.Duration {
	if w.mishap(2, "delayed message") {
		return w.upTo(time.Second)
	}
	return w.upTo(20 * time.Millisecond)
}

func (w *world) after(wait time.Duration, do func()) {
	w.agenda.made++
	heap.Push(&w.agenda, appointment{w.now.Add(wait), w.agenda.made, do})
}

// process is what can crash or be frozen.
type process struct {
	*world
	dead        bool
	frozenUntil time.Time
}

// later is an after that waits for a thaw, and is lost in a crash.
func (p *process) later(wait time.Duration, do func()) {
	p.after(wait, func() {
		switch {
		case p.dead:
		case p.now.Before(p.frozenUntil):
			p.later(p.frozenUntil.Sub(p.now), do)
		default:
			do()
		}
	})
}

func (p *process) every(interval time.Duration, do func()) {
	p.later(interval, func() {
		do()
		p.every(interval, do)
	})
}

// onBus does some work after a trip to the bus, once it is up.
func (p *process) onBus(do func()) {
	p.later(p.latency(), func() {
		if p.busIsUp() {
			do()
		} else {
			p.later(200*time.Millisecond, func() { p.onBus(do) })
		}
	})
}

type appointment struct {
	at    time.Time
	order int
	do    func()
}

type agenda struct {
	items []appointment
	made  int
}

func (a *agenda) Len() int      { return len(a.items) }
func (a *agenda) Swap(i, j int) { a.items[i], a.items[j] = a.items[j], a.items[i] }

func (a *agenda) Less(i, j int) bool {
	first, second := &a.items[i], &a.items[j]
	return first.at.Before(second.at) || first.at.Equal(second.at) && first.order < second.order
}

func (a *agenda) Push(item any) {
	next, _ := item.(appointment)
	a.items = append(a.items, next)
}

func (a *agenda) Pop() any {
	last := a.items[len(a.items)-1]
	a.items = a.items[:len(a.items)-1]
	return last
}
