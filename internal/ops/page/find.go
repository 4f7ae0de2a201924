package page

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/invite"
	"hellapagos/internal/protocol"
)

var (
	gameAddress       = regexp.MustCompile(`/(?:g|v1/games)/([\w-]+)`)
	tournamentAddress = regexp.MustCompile(`/(?:t|v1/tournaments)/([\w-]+)`)
	codeAddress       = regexp.MustCompile(`/(?:j|v1/codes)/([\w-]+)`)
)

// subject is a game or a tournament. What is neither is given as a game that does not exist.
type subject struct{ game, tournament string }

// find takes whatever a player sends: an address, an ID, or a table's code.
func (p *Page) find(ctx context.Context, pasted string) (subject, error) {
	if match := gameAddress.FindStringSubmatch(pasted); match != nil {
		return subject{game: match[1]}, nil
	}
	if match := tournamentAddress.FindStringSubmatch(pasted); match != nil {
		return subject{tournament: match[1]}, nil
	}
	word := strings.TrimSpace(pasted)
	if match := codeAddress.FindStringSubmatch(pasted); match != nil {
		word = match[1]
	}
	// A game's ID is tried first, as that needs no projector.
	if log, err := p.bus.Log(ctx, decider.Key{Kind: decider.Game, ID: word}); err != nil || len(log) > 0 {
		return subject{game: word}, nil //nolint:nilerr // the game's page reads the log again, and tells of the error
	}
	table, err := invite.LookUp(ctx, p.bus, word)
	if protocol.CodeOf(err) != protocol.NotFound {
		return subject{game: cmp.Or(table.Game, word)}, err
	}
	if _, err := p.overviewOf(ctx, word); err == nil {
		return subject{tournament: word}, nil
	}
	return subject{game: word}, nil
}
