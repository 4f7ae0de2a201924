package service

import (
	"cmp"
	"context"
	"slices"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/ballots"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

const maxMembers = 20

// networkOf is an entrant's tag. Someone who was erased has none.
func (t *Tournament) networkOf(number int) string {
	if e := t.state.Entrant(number); e != nil && e.Network != 0 && t.register.Label(number).Name != "" {
		return t.state.Networks[e.Network-1].Tag
	}
	return ""
}

// UnusedTag gives the tag of an erased entrant's network, unless others still bear it.
func (t *Tournament) UnusedTag(erased int) (tag string) {
	t.View(func(state *rules.State) {
		if e := state.Entrant(erased); e.Network != 0 && len(t.onNetworks()[e.Network]) == 0 {
			tag = state.Networks[e.Network-1].Tag
		}
	})
	return tag
}

// onNetworks lists the entrants of each network.
func (t *Tournament) onNetworks() map[int][]int {
	members := map[int][]int{}
	for i := range t.state.Entrants {
		if e := &t.state.Entrants[i]; t.networkOf(i+1) != "" && !e.GivenUp() {
			members[e.Network] = append(members[e.Network], i+1)
		}
	}
	return members
}

// findFlags lists the pairs, oldest first, and then the networks that entrants share, the largest first.
func (t *Tournament) findFlags() (flags []protocol.Flag) {
	for _, pair := range t.state.Pairs {
		flags = append(flags, protocol.Flag{Kind: protocol.FlagBallots, Entrants: pair[:]})
	}
	for _, members := range t.onNetworks() {
		if len(members) > 1 {
			flags = append(flags, protocol.Flag{Kind: protocol.FlagNetwork, Entrants: members, Network: t.networkOf(members[0])})
		}
	}
	slices.SortFunc(flags[len(t.state.Pairs):], func(a, b protocol.Flag) int {
		return cmp.Or(len(b.Entrants)-len(a.Entrants), a.Entrants[0]-b.Entrants[0])
	})
	return flags
}

func (s *Service) flags(ctx context.Context, q Question) (protocol.FlagsPage, error) {
	page, pager := protocol.FlagsPage{Flags: []protocol.Flag{}}, newPager(q)
	t, err := s.OpenAsOrganiser(ctx, q.Tournament, q.By)
	if err != nil {
		return page, err
	}
	t.ViewRanked(q.MinVersion, func(_ *rules.State, board *standings.Board) {
		all := t.findFlags()
		page.Total = len(all)
		for i := q.After; i < len(all) && pager.takes(i+1); i++ {
			flag := t.describe(all[i], board)
			pager.spendNumbers(slices.Concat(flag.Entrants, flag.Out))
			for _, member := range flag.Members {
				pager.spend(member.Name, member.Team)
			}
			for range flag.Evidence {
				pager.spend()
			}
			page.Flags = append(page.Flags, flag)
		}
	})
	page.Next = pager.next
	return page, nil
}

func (t *Tournament) describe(flag protocol.Flag, board *standings.Board) protocol.Flag {
	flag.Total = len(flag.Entrants)
	flag.Entrants = flag.Entrants[:min(flag.Total, rules.MaxListed)]
	for i, number := range flag.Entrants {
		if out := t.state.Entrant(number).Out; out == protocol.EntrantDisqualified || out == protocol.EntrantRemoved {
			flag.Out = append(flag.Out, number)
		}
		if i < maxMembers {
			flag.Members = append(flag.Members, t.unmasked(board, number))
		}
	}
	if flag.Kind == protocol.FlagBallots {
		for place, tally := range t.state.SharedGames(flag.Entrants[0], flag.Entrants[1]) {
			flag.Evidence = append(flag.Evidence, protocol.SharedGame{
				Round: place.Round, Table: place.Table, Score: float64(tally.Score) / ballots.ScoreUnit,
				Ballots: int(tally.Ballots), Alike: int(tally.Alike), Apart: int(tally.Apart),
			})
		}
	}
	return flag
}
