// Package replays serves finished games: their records and their replays.
package replays

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"hellapagos/internal/domain/replay"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// partBytes leaves room in a bus message for base64. Most documents are one part.
var partBytes = bus.MaxMessageBytes / 2

// request asks for a game's record or, with Replay, for a page of its replay.
type request struct {
	Game   string         `json:"game"`
	Replay *replayRequest `json:"replay,omitempty"`
	Offset int            `json:"offset"`
}

type replayRequest struct {
	Eye   replay.Viewpoint `json:"eye"`
	After int              `json:"after"`
	// Limit is 0 for all moments.
	Limit int `json:"limit"`
}

// part is a document from the request's offset on, as far as a message holds it.
type part struct {
	Data []byte `json:"data"`
	More bool   `json:"more"`
	// Digest is the whole document's. A replay changes if a player is erased between two parts.
	Digest []byte `json:"digest"`
}

// Page is a run of a replay's moments.
type Page struct {
	Moments []replay.Moment `json:"moments"`
	Next    string          `json:"next,omitempty" doc:"The after of the next page, if there is one"`
}

var partQuery = rpc.Read[request, part]{Name: "replay"}

// Service reads finished games from the log.
type Service struct {
	Bus *bus.Conn
	// Name gives a player's name, or "" if they are erased.
	Name func(ctx context.Context, player string) (string, error)
	// Labels gives what a tournament says of the seats at its table.
	Labels func(ctx context.Context, origin *protocol.Origin) (protocol.SeatLabels, error)
	Chat   *chat.Service
	// Airing gives what a tournament allows of the chat at its table.
	Airing func(ctx context.Context, origin *protocol.Origin) (chat.Airing, error)
}

// Endpoints answer the gateways. It keeps no state, so any projector may serve any game.
func (s Service) Endpoints() rpc.Service {
	return rpc.Service{partQuery.By(s.part), chatQuery.By(s.chat)}
}

func (s Service) part(ctx context.Context, asked request) (part, error) {
	log, err := s.Bus.Log(ctx, decider.Key{Kind: decider.Game, ID: asked.Game})
	if err != nil {
		return part{}, err
	}
	var document []byte
	if asked.Replay != nil {
		document, err = s.replay(ctx, asked.Game, log, *asked.Replay)
	} else {
		document, err = replay.Export(asked.Game, log)
		err = refusalOrParked(err)
	}
	if err != nil {
		return part{}, err
	}
	digest := sha256.Sum256(document)
	rest := document[min(max(asked.Offset, 0), len(document)):]
	return part{Data: rest[:min(len(rest), partBytes)], More: len(rest) > partBytes, Digest: digest[:]}, nil
}

func (s Service) replay(ctx context.Context, game string, log []decider.Stored, asked replayRequest) ([]byte, error) {
	// The caster's eye can follow a running game, and is not for this route.
	if asked.Eye == replay.Caster {
		return nil, protocol.Refuse(protocol.Malformed, "a replay has no such point of view")
	}
	var unnamed error
	moments, err := replay.Moments(game, log, asked.Eye, func(player string) (name string) {
		if unnamed == nil {
			name, unnamed = s.Name(ctx, player)
		}
		return name
	})
	if err != nil {
		return nil, refusalOrParked(err)
	}
	if unnamed != nil {
		return nil, unnamed
	}
	hideFormerNames(moments)
	page := Page{Moments: slices.DeleteFunc(moments, func(moment replay.Moment) bool { return moment.View.Step <= asked.After })}
	if asked.Limit > 0 && asked.Limit < len(page.Moments) {
		page.Moments = page.Moments[:asked.Limit]
		page.Next = strconv.Itoa(page.Moments[asked.Limit-1].View.Step)
	}
	for i := range page.Moments {
		labels, err := s.Labels(ctx, page.Moments[i].View.Origin)
		if err != nil {
			return nil, err
		}
		page.Moments[i].View.Label(labels)
		if view := &page.Moments[i].View; !view.InTournament() {
			view.Number(names.Ordinals(view.Names()))
		}
	}
	return json.Marshal(page)
}

// hideFormerNames leaves a seat nameless throughout if its last holder is: those who held it before were the same person.
func hideFormerNames(moments []replay.Moment) {
	for _, moment := range moments {
		for seat, last := range moments[len(moments)-1].View.Seats {
			if last.Name == "" && last.Reclaimed > 0 {
				moment.View.Seats[seat].Name = ""
			}
		}
	}
}

// refusalOrParked is for the errors of retelling a log: any that is no refusal means that it cannot be read.
func refusalOrParked(err error) error {
	if _, refused := errors.AsType[*protocol.Refusal](err); refused || err == nil {
		return err
	}
	return ledger.ErrParked
}
