package budget

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	// A player's share is the smaller, so that one who is over it leaves some to their neighbours.
	playerShare  = 0.25
	networkShare = 0.5
	// What was spent counts half as much after each halfLife.
	halfLife = 30 * 24 * time.Hour
	// An account that is idle for idleTime is forgotten if it holds less than this part of a player's budget.
	idleTime   = 24 * time.Hour
	negligible = 0.01
	// unknownNetwork is shared by the hosts who have sent nothing since the accounts began. Otherwise a restart
	// would give each of one network's many guests a budget of their own.
	unknownNetwork = "unknown network"
)

// purpose is what bytes are for.
type purpose int

const (
	somethingNew purpose = iota
	// peoplesPlay gets twice the budget, and the room that is kept for running games, so that those can end.
	peoplesPlay
)

// accounts is a value with no clock, lock or I/O. Players' IDs and networks never look alike, so they share its maps.
type accounts struct {
	now    time.Time
	usage  bus.Usage
	byName map[string]account
	// raised holds the operator's budgets.
	raised map[string]int64
}

type account struct {
	spentBytes float64
	at         time.Time
	// network is where a player was last seen.
	network string
}

func (a *accounts) spent(name string) float64 {
	found := a.byName[name]
	return found.spentBytes * math.Exp2(-float64(a.now.Sub(found.at))/float64(halfLife))
}

func (a *accounts) budget(name string, share float64, use purpose) float64 {
	switch {
	case a.usage.LimitBytes == 0:
		return math.Inf(1)
	case use == peoplesPlay:
		return 2 * max(share*float64(a.usage.FreeBytes()), float64(a.raised[name]))
	default:
		return max(share*float64(a.usage.RoomBytes()), float64(a.raised[name]))
	}
}

func (a *accounts) networkOf(payer Payer) string {
	return cmp.Or(payer.Network, a.byName[payer.Player].network, unknownNetwork)
}

// A player whose budget was raised neither counts for their network nor waits for it.
func (a *accounts) isRaised(payer Payer) bool { return a.raised[payer.Player] > 0 }

func (a *accounts) check(payer Payer, bytes int64, use purpose) error {
	exceeds := func(name string, share float64) bool {
		return a.spent(name)+float64(bytes) > a.budget(name, share, use)
	}
	switch {
	case payer.Player != "" && exceeds(payer.Player, playerShare):
		return errPlayer
	case !a.isRaised(payer) && exceeds(a.networkOf(payer), networkShare):
		return errNetwork
	}
	return nil
}

// charge takes bytes below 0 for a refund.
func (a *accounts) charge(payer Payer, bytes int64) {
	network := a.networkOf(payer)
	if payer.Player != "" {
		a.byName[payer.Player] = account{max(a.spent(payer.Player)+float64(bytes), 0), a.now, network}
	}
	if !a.isRaised(payer) {
		a.byName[network] = account{spentBytes: max(a.spent(network)+float64(bytes), 0), at: a.now}
	}
}

func (a *accounts) buy(asked purchase) error {
	// An entrant who never came has no account, or a roster of invented names would bring a budget for each.
	payers := slices.DeleteFunc(asked.People, func(payer Payer) bool {
		return a.byName[payer.Player].network == "" || a.check(payer, asked.Bytes, asked.Use) != nil
	})
	if len(payers) == 0 {
		if err := a.check(asked.Host, asked.Bytes, asked.Use); err != nil {
			return err
		}
		payers = []Payer{asked.Host}
	}
	for _, payer := range payers {
		a.charge(payer, asked.Bytes/int64(len(payers)))
	}
	return nil
}

func (a *accounts) forgetIdle() {
	maps.DeleteFunc(a.byName, func(name string, found account) bool {
		return a.now.Sub(found.at) > idleTime && a.spent(name) < negligible*a.budget("", playerShare, somethingNew)
	})
}
