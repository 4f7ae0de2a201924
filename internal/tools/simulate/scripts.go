package simulate

import (
	"math"
	"slices"

	"hellapagos/internal/protocol"
)

// script is a thoughtless strategy, to try a preset against. A hard bot makes the moves that it has no rule for.
type script struct {
	choose func(v *protocol.View, me protocol.Seat) protocol.Action
	// namesLowest names whoever built least, in every vote.
	namesLowest bool
}

const anyLevel = math.MaxInt

var scripts = map[protocol.Strength]script{
	"always-build":          {choose: always(protocol.ActionBuild)},
	"always-sabotage":       {choose: always(protocol.ActionSabotage)},
	"always-gather":         {choose: gatherAt(anyLevel)},
	"gather-at-0":           {choose: gatherAt(0)},
	"gather-at-1":           {choose: gatherAt(1)},
	"build-unless-fatal":    {choose: buildUnlessFatal},
	"sabotage-when-low":     {choose: sabotageWhenLow},
	"gather-first":          {choose: gatherFirst},
	"name-lowest":           {namesLowest: true},
	"build-and-name-lowest": {choose: buildUnlessFatal, namesLowest: true},
}

func always(action protocol.Action) func(*protocol.View, protocol.Seat) protocol.Action {
	return func(*protocol.View, protocol.Seat) protocol.Action { return action }
}

// gatherAt builds, but gathers the scarcer supply when it is down to a level and a card shows.
func gatherAt(level int) func(*protocol.View, protocol.Seat) protocol.Action {
	return func(v *protocol.View, me protocol.Seat) protocol.Action {
		water := me.Water <= level && slices.Contains(v.Island, protocol.CardWater)
		food := me.Food <= level && slices.Contains(v.Island, protocol.CardFood)
		switch {
		case water && (!food || me.Water < me.Food):
			return protocol.ActionWater
		case food:
			return protocol.ActionFood
		}
		return protocol.ActionBuild
	}
}

// sabotageWhenLow lives on salvage where it can, but not two rounds running, which bots would punish.
func sabotageWhenLow(v *protocol.View, me protocol.Seat) protocol.Action {
	again := slices.ContainsFunc(v.Story[0].Happenings, func(h protocol.Happening) bool {
		return h.Action == protocol.ActionSabotage && *h.Seat == v.You.Seat
	})
	if min(me.Water, me.Food) <= 1 && v.Wood > 0 && !again {
		return protocol.ActionSabotage
	}
	return gatherAt(0)(v, me)
}

// gatherFirst stocks up for two rounds, then builds until a supply runs out.
func gatherFirst(v *protocol.View, me protocol.Seat) protocol.Action {
	if v.Round <= 2 {
		return gatherAt(anyLevel)(v, me)
	}
	return gatherAt(0)(v, me)
}

func buildUnlessFatal(v *protocol.View, me protocol.Seat) protocol.Action {
	if slices.Contains(v.You.Legal.Fatal, protocol.ActionBuild) {
		return gatherAt(1)(v, me)
	}
	return protocol.ActionBuild
}

// overrule replaces a hard bot's move with the script's. The athlete adds a build, and the drifter still swaps.
func (s script) overrule(v *protocol.View, move *protocol.Command) {
	lowest := slices.DeleteFunc(slices.Clone(v.Standing), func(seat int) bool { return seat == v.You.Seat })
	slices.Reverse(lowest)
	switch {
	case v.Phase == protocol.PhaseChoose && s.choose != nil:
		move.Actions = []protocol.Action{s.choose(v, v.Seats[v.You.Seat]), protocol.ActionBuild}[:v.You.Legal.MaxActions]
	case v.Phase == protocol.PhaseVote && s.namesLowest:
		move.Expel = &lowest[0]
	case v.Phase == protocol.PhaseBoard && s.namesLowest:
		move.Leave = lowest[:v.You.Legal.Leave]
	}
}
