// Package simulate plays bots against each other in memory, through the rules engine and their own views.
package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
)

// Plan says what to play. The same plan gives the same report.
type Plan struct {
	Games, Seats int
	Settings     protocol.Settings
	// Strengths, which may name scripts too, are dealt to the players in turn, and go on from one game to the next.
	Strengths []protocol.Strength
	Seed      uint64
}

// Run plays the games of a plan, on all cores.
func Run(plan Plan) (*Report, error) {
	if err := plan.check(); err != nil {
		return nil, err
	}
	report := newReport(plan)
	var reporting sync.Mutex
	var games errgroup.Group
	games.SetLimit(runtime.GOMAXPROCS(0))
	for number := range plan.Games {
		games.Go(func() error {
			played, err := plan.play(number)
			if err != nil {
				return fmt.Errorf("game %d: %w", number+1, err)
			}
			reporting.Lock()
			defer reporting.Unlock()
			report.add(played)
			return nil
		})
	}
	err := games.Wait()
	report.finish()
	return report, err
}

// Strategies names all that can take a seat: the bots' strengths, then the scripts.
func Strategies() []protocol.Strength {
	return slices.Concat(protocol.Strengths, slices.Sorted(maps.Keys(scripts)))
}

func (p Plan) check() error {
	unknown := slices.IndexFunc(p.Strengths, func(strength protocol.Strength) bool { return !slices.Contains(Strategies(), strength) })
	switch err := domain.CheckSettings(p.Settings); {
	case err != nil:
		return errors.New(protocol.AsRefusal(err).Detail)
	case p.Games < 1:
		return fmt.Errorf("games must be 1 or more, not %d", p.Games)
	case p.Seats < domain.MinSeats || p.Seats > domain.MaxSeats:
		return fmt.Errorf("seats must be from %d to %d, not %d", domain.MinSeats, domain.MaxSeats, p.Seats)
	case len(p.Strengths) == 0:
		return errors.New("at least one strength is needed")
	case unknown >= 0:
		return fmt.Errorf("a strength is one of %s, not %q", Strategies(), p.Strengths[unknown])
	}
	return nil
}

// game is a finished game, with what its state does not tell.
type game struct {
	*domain.State
	seats []*player
}

type player struct {
	strategy protocol.Strength
	bot      bot.Bot
	// dealt is the character before any swap.
	dealt   protocol.Character
	actions []protocol.Action
	// allies are the seats that play the same strategy.
	allies []int
}

// play draws all of a game's luck from the plan's seed and the game's number, so the order of games does not matter.
func (p Plan) play(number int) (game, error) {
	random := rand.New(rand.NewPCG(p.Seed, uint64(number)))
	g, err := p.deal(number, random)
	for err == nil && !g.Finished() {
		// All see the table as the phase opened, as bots on a server do.
		seen := view.Public(g.State, 0, nil)
		for _, seat := range g.Living() {
			seen.You = view.Private(g.State, seat)
			request := domain.Request{By: g.Seats[seat].Player}
			request.Command = g.seats[seat].move(seen, random.Uint64())
			_, refused := g.Submit(&request)
			err = errors.Join(err, refused)
		}
	}
	return g, err
}

func (p Plan) deal(number int, random *rand.Rand) (game, error) {
	table := protocol.NewTable{Settings: p.Settings, Seed: fmt.Sprintf("%016x%016x%032x", random.Uint64(), p.Seed, number)}
	players := map[string]*player{}
	for i := range p.Seats {
		id, strategy := strconv.Itoa(i), p.Strengths[(number*p.Seats+i)%len(p.Strengths)]
		table.Seated = append(table.Seated, protocol.Sitter{Player: id})
		players[id] = &player{strategy: strategy, bot: bot.Bot{Strength: strategy}}
		if script, scripted := scripts[strategy]; scripted {
			players[id].bot.Strength = cmp.Or(script.otherwise, protocol.Hard)
		}
	}
	g := game{State: domain.New("simulation")}
	_, err := g.Submit(domain.SeatRequest(table))
	for _, seat := range g.Seats {
		players[seat.Player].dealt = seat.Character
		g.seats = append(g.seats, players[seat.Player])
	}
	for _, one := range g.seats {
		for seat, other := range g.seats {
			if other.strategy == one.strategy {
				one.allies = append(one.allies, seat)
			}
		}
	}
	return g, err
}

func (p *player) move(seen protocol.View, seed uint64) protocol.Command {
	move, _ := p.bot.Move(seen, seed)
	if script, scripted := scripts[p.strategy]; scripted {
		script.overrule(&seen, &move, p.allies)
	}
	p.actions = append(p.actions, move.Actions...)
	return move
}
