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
	// votesNo never votes to expel, and sparesItsKind names no seat of the same script at the boat if it can help it.
	votesNo, sparesItsKind bool
	// otherwise is the bot that makes the other moves, if it is not the hard one.
	otherwise protocol.Strength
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
	"sure-cards":            {choose: sureCards, votesNo: true},
	"sabotage-when-short":   {choose: sabotageWhenShort, votesNo: true},
	"spoiler":               {choose: spoiler(outbuilt), votesNo: true},
	"spoiler-by-standing":   {choose: spoiler(outside), votesNo: true},
	"spoiler-allies":        {choose: spoiler(outside), votesNo: true, sparesItsKind: true},
	"expert-votes-no":       {otherwise: protocol.Expert, votesNo: true},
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
	if min(me.Water, me.Food) <= 1 && maySabotage(v) {
		return protocol.ActionSabotage
	}
	return gatherAt(0)(v, me)
}

func maySabotage(v *protocol.View) bool {
	return v.Wood > 0 && !slices.ContainsFunc(v.Story[0].Happenings, func(h protocol.Happening) bool {
		return h.Action == protocol.ActionSabotage && *h.Seat == v.You.Seat
	})
}

// sureCards gathers a supply that will not last, if a card must be left at its turn.
func sureCards(v *protocol.View, me protocol.Seat) protocol.Action {
	turn, rounds := slices.Index(v.Order, v.You.Seat), 2*(v.Rules.BoatWood-v.Wood)/len(v.Standing)
	wanted := func(held int, kind protocol.Card) bool {
		cards := slices.DeleteFunc(slices.Clone(v.Island), func(card protocol.Card) bool { return card != kind })
		return held < rounds && turn < len(cards)
	}
	switch water, food := wanted(me.Water, protocol.CardWater), wanted(me.Food, protocol.CardFood); {
	case water && (!food || me.Water < me.Food):
		return protocol.ActionWater
	case food:
		return protocol.ActionFood
	}
	return buildUnlessFatal(v, me)
}

func sabotageWhenShort(v *protocol.View, me protocol.Seat) protocol.Action {
	action := sureCards(v, me)
	if action == protocol.ActionBuild && min(me.Water, me.Food) <= 1 && maySabotage(v) {
		return protocol.ActionSabotage
	}
	return action
}

// spoiler plays sabotageWhenShort until the boat may sail. Then it sabotages if it would be left, and else builds.
func spoiler(wouldBeLeft func(*protocol.View) bool) func(*protocol.View, protocol.Seat) protocol.Action {
	return func(v *protocol.View, me protocol.Seat) protocol.Action {
		switch {
		case v.Wood+len(v.Standing) < v.Rules.BoatWood || len(v.You.Legal.Fatal) > 0:
			return sabotageWhenShort(v, me)
		case wouldBeLeft(v) && maySabotage(v):
			return protocol.ActionSabotage
		}
		return protocol.ActionBuild
	}
}

func outside(v *protocol.View) bool { return slices.Index(v.Standing, v.You.Seat) >= v.Rules.BoatSeats }

// outbuilt is outside, for a player who expects to win ties.
func outbuilt(v *protocol.View) bool {
	return outside(v) && v.Seats[v.Standing[v.Rules.BoatSeats-1]].Built > v.Seats[v.You.Seat].Built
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

// overrule replaces a bot's move with the script's. The athlete adds a build, and the drifter still swaps.
func (s script) overrule(v *protocol.View, move *protocol.Command, allies []int) {
	lowest := slices.DeleteFunc(slices.Clone(v.Standing), func(seat int) bool { return seat == v.You.Seat })
	slices.Reverse(lowest)
	switch {
	case v.Phase == protocol.PhaseChoose && s.choose != nil:
		move.Actions = []protocol.Action{s.choose(v, v.Seats[v.You.Seat]), protocol.ActionBuild}[:v.You.Legal.MaxActions]
	case v.Phase == protocol.PhaseVote && s.namesLowest:
		move.Expel = &lowest[0]
	case v.Phase == protocol.PhaseVote && s.votesNo:
		move.Expel = nil
	case v.Phase == protocol.PhaseBoard && s.sparesItsKind:
		others := slices.DeleteFunc(slices.Clone(lowest), func(seat int) bool { return slices.Contains(allies, seat) })
		rest := slices.DeleteFunc(lowest, func(seat int) bool { return slices.Contains(others, seat) })
		move.Leave = slices.Concat(others, rest)[:v.You.Legal.Leave]
	case v.Phase == protocol.PhaseBoard && s.namesLowest:
		move.Leave = lowest[:v.You.Legal.Leave]
	}
}
