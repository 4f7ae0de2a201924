package service

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// codeLength gives 100 bits.
const codeLength = 20

// A code is derived from the tournament's key and a generation that is in the log. So none is
// stored, links can be exported at any time, and one event voids a code.
func derive(key []byte, purpose string, number, generation int) string {
	mac := hmac.New(sha256.New, key)
	_, _ = fmt.Fprintf(mac, "%s/%d/%d", purpose, number, generation)
	return onetime.Spell(mac.Sum(nil)[:codeLength])
}

func linkCode(key []byte, entrant, generation int) string {
	return strconv.Itoa(entrant) + "-" + derive(key, "link", entrant, generation)
}

func recoveryCode(key []byte, generation int) string {
	code := derive(key, "recovery", 0, generation)
	return code[:5] + "-" + code[5:10] + "-" + code[10:15] + "-" + code[15:]
}

// generationOf finds which of the latest codes was typed. An old one is then refused by the log, which
// can tell a retry from a second use.
func generationOf(typed string, newest int, code func(generation int) string) (int, bool) {
	const remembered = 16
	for generation := newest; generation >= max(0, newest-remembered); generation-- {
		if hmac.Equal([]byte(onetime.Key(typed)), []byte(onetime.Key(code(generation)))) {
			return generation, true
		}
	}
	return 0, false
}

func (s *Service) recoveryCode(ctx context.Context, q Question) (string, error) {
	return read(ctx, s, q.Tournament, func(t *Tournament) (string, error) {
		if q.By != t.state.Owner {
			return "", rules.ErrNotOwner
		}
		return recoveryCode(t.key, t.state.Recovery), nil
	})
}

func (s *Service) claim(ctx context.Context, r Request[Code]) (int, error) {
	order, err := read(ctx, s, r.Tournament, func(t *Tournament) (rules.Order, error) {
		order, found := rules.NewOrder(protocol.DoClaim), false
		number, _, _ := strings.Cut(strings.TrimSpace(r.Body.Code), "-")
		order.Entrant, _ = strconv.Atoi(number)
		if e := t.state.Entrant(order.Entrant); e != nil {
			order.Generation, found = generationOf(r.Body.Code, e.Link, func(generation int) string { return linkCode(t.key, order.Entrant, generation) })
		}
		order.ID, order.Entropy = rpc.RequestID(ctx), r.Body.Entropy
		if !found {
			return order, protocol.Because("link_wrong").Refuse(protocol.Forbidden, "this is no personal link of this tournament; check that it was copied whole")
		}
		return order, nil
	})
	if err != nil {
		return 0, err
	}
	t, err := s.Open(ctx, r.Tournament)
	if err != nil {
		return 0, err
	}
	version, err := t.enter(ctx, order, r.By, r.Address, r.Body.Answer)
	if err == nil {
		err = s.announceHandover(ctx, t.id, order.Entrant)
	}
	return version, err
}

func (s *Service) recoverOwnership(ctx context.Context, r Request[Code]) (int, error) {
	order, err := read(ctx, s, r.Tournament, func(t *Tournament) (rules.Order, error) {
		order := rules.NewOrder(protocol.DoRecover)
		generation, found := generationOf(r.Body.Code, t.state.Recovery, func(generation int) string { return recoveryCode(t.key, generation) })
		if !found {
			return order, protocol.Because("wrong_recovery_code").Refuse(protocol.Forbidden, "this is not the tournament's recovery code")
		}
		order.Generation, order.ID = generation, ownID(r.Tournament, "recover", strconv.Itoa(generation))
		return order, nil
	})
	if err != nil {
		return 0, err
	}
	return s.sendNoted(ctx, r.Tournament, r.By, order)
}
