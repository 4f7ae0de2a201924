package page

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

// namesTimeout is short, as the page is most needed while the projectors are in trouble.
const namesTimeout = time.Second

// seatNames holds the seats of some games, by game.
type seatNames map[string][]protocol.Seat

// readNames leaves out the games that no projector answers for in time.
func (p *Page) readNames(ctx context.Context, games ...string) seatNames {
	ctx, cancel := context.WithTimeout(ctx, namesTimeout)
	defer cancel()
	games = slices.Compact(slices.Sorted(slices.Values(games)))
	seats := make([][]protocol.Seat, len(games))
	var reads sync.WaitGroup
	for i, game := range games {
		reads.Go(func() {
			table, _ := frames.View(ctx, p.bus, game)
			seats[i] = table.Seats
		})
	}
	reads.Wait()
	names := seatNames{}
	for i, game := range games {
		names[game] = seats[i]
	}
	return names
}

// One is a seat's public name, or else its number.
func (n seatNames) One(game string, seat int) string {
	if seats := n[game]; seat < len(seats) && seats[seat].Name != "" {
		return seats[seat].Name
	}
	return "seat " + strconv.Itoa(seat)
}

// Each is One for several seats.
func (n seatNames) Each(game string, seats []int) (names []string) {
	for _, seat := range seats {
		names = append(names, n.One(game, seat))
	}
	return names
}
