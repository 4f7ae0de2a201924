package mygames

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"hellapagos/internal/people/history"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

// A cursor begins with the part of the list that it is in.
const (
	inLive     = "live-"
	inFinished = "finished-"
	// reportAttempts bounds the wait for the result of a table that has just ended.
	reportAttempts = 20
	reportPause    = 50 * time.Millisecond
)

// Question asks for a page.
type Question struct {
	After string `query:"after" maxLength:"100"`
	Limit int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
	Live  bool   `query:"live" doc:"Only the tables that are not over"`
}

var errCursor = protocol.Refuse(protocol.Malformed, "after is not the next of an earlier page")

// Mount adds the route.
func Mount(gw *gateway.Gateway) {
	gateway.Handle(gw, gateway.Route{
		Name: "list-my-games", Method: http.MethodGet, Path: "/v1/me/games", SignedIn: true,
		Summary: "Every table of the caller's: the live ones, then the finished ones, newest first",
	}, func(ctx context.Context, caller gateway.Caller, in *Question) (*gateway.Reply[Page], error) {
		page, err := List(ctx, gw.Bus, caller.ID, *in)
		if err == nil && slices.ContainsFunc(page.Games, func(game Game) bool { return len(game.Opponents) > 0 }) {
			page.Games, err = namesQuery.Ask(ctx, gw.Bus, page.Games)
		}
		return gateway.Answer(page, err)
	})
}

// List gives a page of a player's tables. The opponents' names are not yet those that the tables show.
func List(ctx context.Context, conn *bus.Conn, player string, asked Question) (page Page, err error) {
	page.Games = []Game{}
	finished := history.GamesQuestion{Player: player}
	if below, ok := strings.CutPrefix(asked.After, inFinished); ok {
		finished.Below, err = strconv.ParseInt(below, 10, 64)
		if err != nil {
			return page, errCursor
		}
	} else {
		page, err = livePage(ctx, conn, player, asked)
	}
	if err != nil || page.Next != "" || asked.Live {
		return page, err
	}
	room := asked.Limit - len(page.Games)
	finished.Limit = room + 1
	games, err := history.Games(ctx, conn, finished)
	if len(games) > room {
		games, page.Next = games[:room], inFinished+strconv.FormatInt(games[room].Seq+1, 10)
	}
	for _, over := range games {
		// A table may have ended between the two questions.
		page.Games = slices.DeleteFunc(page.Games, func(live Game) bool { return live.ID == over.ID })
		game := Game{
			ID: over.ID, Phase: protocol.PhaseOver, Round: over.Rounds, Seats: over.Seats, Status: over.Status,
			Origin: over.Origin, Ending: over.Ending, At: over.EndedAt,
		}
		game.seat(over.Players, player)
		page.Games = append(page.Games, game)
	}
	return page, err
}

func livePage(ctx context.Context, conn *bus.Conn, player string, asked Question) (Page, error) {
	if asked.After != "" && !strings.HasPrefix(asked.After, inLive) {
		return Page{}, errCursor
	}
	games, err := liveGames(ctx, conn, player)
	games = slices.DeleteFunc(games, func(game Game) bool {
		return isOver(game) || asked.After != "" && cursorOf(game) >= asked.After
	})
	slices.SortFunc(games, func(a, b Game) int { return strings.Compare(cursorOf(b), cursorOf(a)) })
	page := Page{Games: append([]Game{}, games[:min(len(games), asked.Limit)]...)}
	if len(games) > asked.Limit {
		page.Next = cursorOf(games[asked.Limit-1])
	}
	return page, err
}

// liveGames waits a moment for a table that has just ended to reach the results, so that it is in one list or the other.
func liveGames(ctx context.Context, conn *bus.Conn, player string) ([]Game, error) {
	for attempt := 1; ; attempt++ {
		parts, err := liveQuery.AskOwners(ctx, conn, player)
		games := slices.Concat(parts...)
		if err != nil || !slices.ContainsFunc(games, isOver) || attempt == reportAttempts || !bus.Pause(ctx, reportPause) {
			return games, err
		}
	}
}

func isOver(game Game) bool { return game.Phase == protocol.PhaseOver }

func cursorOf(game Game) string {
	return fmt.Sprintf("%s%016x-%s", inLive, game.At.UnixNano(), game.ID)
}
