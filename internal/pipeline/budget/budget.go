// Package budget keeps any one player or network from filling the store. Each may cause a share of the room
// that is left to be stored. So their budget shrinks as they spend it, and most of the room stays for the others.
//
// One coordinator holds the accounts, in memory. Each gateway reports to it through a Meter, and the service
// asks it before it seats a table by itself. Sizes are estimates, but the room is measured, so a wrong estimate
// only changes the shares.
package budget

import (
	"context"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// What things add to the store, roughly.
const (
	CommandBytes = 500
	EntrantBytes = 200
	// SeatBytes is a whole game's moves of one seat.
	SeatBytes = 12_000
)

// askTimeout is short, as nothing waits for accounts that are changing hands.
const askTimeout = time.Second

// TableBytes is what a game stores besides its people's commands: its bots' moves, its deal and its time-outs.
func TableBytes(bots int) int64 { return int64(1+bots) * SeatBytes }

// Payer is a player on a network. Either may be unknown.
type Payer struct {
	Player  string `json:"player,omitempty"`
	Network string `json:"network,omitempty"`
}

// purchase asks to store something new. Those of People who can afford it share the cost. If none can, Host pays.
type purchase struct {
	People []Payer `json:"people,omitempty"`
	Host   Payer   `json:"host"`
	Bytes  int64   `json:"bytes"`
	Use    purpose `json:"use,omitempty"`
}

// charge is for something that has been stored already.
type charge struct {
	Payer
	Bytes int64 `json:"bytes"`
}

type report struct {
	Charges []charge `json:"charges,omitempty"`
	// Off says that the gateway runs without limits, so that no table should wait either.
	Off bool `json:"off,omitempty"`
}

// Standing says whether a player may have another table of bots seated.
type Standing struct {
	Over   bool   `json:"over" doc:"The tables of bots in their tournaments wait"`
	Reason string `json:"reason,omitempty" enum:"over_budget,network_over_budget"`
}

var (
	purchaseQuery = rpc.Write[purchase, struct{}]{Name: "budget-purchase"}
	// reportQuery answers each charge with nil, or with why its payer may store nothing more.
	reportQuery = rpc.Write[report, []*protocol.Refusal]{Name: "budget-report"}
	checkQuery  = rpc.Read[charge, struct{}]{Name: "budget-check"}

	errPlayer = protocol.Because("over_budget").Refuse(protocol.Forbidden,
		"this would take you over your share of this server's storage; it comes back with time, or the operator can raise it")
	errNetwork = protocol.Because("network_over_budget").Refuse(protocol.Forbidden,
		"this would take your network over its share of this server's storage; it comes back with time, or the operator can raise it")
)

// IsOver says that an error is a budget's refusal. Any other means that the accounts could not be asked.
func IsOver(err error) bool { return protocol.CodeOf(err) == protocol.Forbidden }

func buy(ctx context.Context, conn *bus.Conn, asked purchase) error {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	_, err := purchaseQuery.AskOwner(ctx, conn, lease.SingletonPartition, asked)
	return err
}

// BuyTable charges a table that the service seats to its people or else to the host, or refuses if none can afford it.
// While the accounts cannot be asked, only a table with no person waits.
func BuyTable(ctx context.Context, conn *bus.Conn, host string, seated []protocol.Sitter) error {
	asked := purchase{Host: Payer{Player: host}}
	for _, sitter := range seated {
		if sitter.Bot == "" {
			asked.People = append(asked.People, Payer{Player: sitter.Player})
		}
	}
	bots := len(seated) - len(asked.People)
	asked.Bytes = TableBytes(bots)
	if bots <= len(asked.People) {
		asked.Use = peoplesPlay
	}
	if err := buy(ctx, conn, asked); IsOver(err) || len(asked.People) == 0 {
		return err
	}
	return nil
}

// StandingOf asks the accounts, and charges nothing.
func StandingOf(ctx context.Context, conn *bus.Conn, player string) (Standing, error) {
	const mostSeats = 10
	_, err := checkQuery.AskOwner(ctx, conn, lease.SingletonPartition, charge{Payer{Player: player}, TableBytes(mostSeats)})
	if IsOver(err) {
		return Standing{Over: true, Reason: protocol.AsRefusal(err).Reason}, nil
	}
	return Standing{}, err
}
