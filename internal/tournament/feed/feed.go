// Package feed serves a tournament's events in order, as a spectator may know them. The fold of the log holds
// the events, and names and words are added as they are read.
package feed

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

const (
	maxLimit = 500
	// A page ends early once it has pageBytes, so that it fits a message on the bus.
	pageBytes = rpc.MaxMessageBytes / 2
)

var pageQuery = rpc.Read[service.Question, protocol.FeedPage]{Name: "tournament-feed"}

type pageInput struct {
	ID    string `path:"id"`
	After int    `query:"after" minimum:"0" doc:"The ID of the last event that the reader has"`
	Limit int    `query:"limit" minimum:"1" default:"100" doc:"A page holds at most 500"`
}

// Mount adds the route.
func Mount(gw *gateway.Gateway) {
	gateway.Handle(gw, gateway.Route{
		Name: "list-tournament-events", Method: http.MethodGet, Path: "/v1/tournaments/{id}/events", Summary: "Read a tournament's events, oldest first",
	}, func(ctx context.Context, _ gateway.Caller, in *pageInput) (*gateway.Reply[protocol.FeedPage], error) {
		return gateway.Answer(service.Ask(ctx, gw.Bus, pageQuery, service.Question{Tournament: in.ID, After: in.After, Limit: min(in.Limit, maxLimit)}))
	})
}

// Endpoints answer for the service's partition.
func Endpoints(tournaments *service.Service) rpc.Service {
	return rpc.Service{pageQuery.By(func(ctx context.Context, q service.Question) (protocol.FeedPage, error) {
		// The names are read after the length, so that they cover every entrant of those events.
		t, err := tournaments.OpenFold(ctx, q.Tournament)
		if err != nil {
			return protocol.FeedPage{}, err
		}
		var length int
		t.View(func(state *rules.State) { length = len(state.EventFeed) })
		if q.After >= length {
			return protocol.FeedPage{Events: []protocol.FeedEvent{}}, nil
		}
		if t, err = tournaments.Open(ctx, q.Tournament); err != nil {
			return protocol.FeedPage{}, err
		}
		return readPage(ctx, t, q.After+1, min(length, q.After+q.Limit))
	})}
}

func readPage(ctx context.Context, t *service.Tournament, first, last int) (page protocol.FeedPage, _ error) {
	for id, bytes := first, 0; id <= last && bytes < pageBytes; id++ {
		event, err := Read(ctx, t, id)
		if err != nil {
			return page, err
		}
		encoded, _ := json.Marshal(event)
		page.Events, page.Next, bytes = append(page.Events, event), event.ID, bytes+len(encoded)
	}
	return page, nil
}

// Read gives one event. The tournament must have been opened, with its names, since the event was stored.
func Read(ctx context.Context, t *service.Tournament, id int) (event protocol.FeedEvent, err error) {
	var item rules.FeedItem
	t.View(func(state *rules.State) {
		item = state.EventFeed[id-1]
		event = protocol.FeedEvent{ID: strconv.Itoa(id), Type: item.Type, At: time.UnixMilli(item.At).UTC(), Data: dataOf(state, item)}
	})
	data := &event.Data
	addNames(t, data.Seats)
	addNames(t, data.Entrants)
	switch {
	case item.Type == protocol.FeedFinished && len(data.Entrants) > 0:
		data.Champion, data.Entrants = &data.Entrants[0], nil
	case item.Type == protocol.FeedAnnouncement:
		data.Text, err = t.Text(ctx, item.Line)
	}
	return event, err
}

func dataOf(state *rules.State, item rules.FeedItem) protocol.FeedData {
	data := protocol.FeedData{Tournament: state.ID}
	if item.Round != 0 {
		data.Round, data.Stage = item.Round, state.Rounds[item.Round-1].Stage
		data.Format = state.Plan.Stages[data.Stage-1].Format
	}
	if item.Table != 0 {
		addTable(&data, state, item)
	}
	if item.Type == protocol.FeedRuling {
		data.Action = state.Audit[item.Line-1].Action
	}
	for _, number := range item.Entrants {
		data.Entrants = append(data.Entrants, entrantOf(state, number))
	}
	return data
}

func addTable(data *protocol.FeedData, state *rules.State, item rules.FeedItem) {
	table, place := &state.Tables[item.Table-1], state.PlaceOf(item.Table-1)
	data.Round, data.Table, data.Game, data.Status = place.Round, place.Table, rules.GameID(state.ID, place), item.Ruled
	var absent rules.Seats
	if item.Ruled == "" {
		data.Status, data.Ending, absent = protocol.TableCounted, table.Ending, table.Absent
	}
	if data.Ending == protocol.Aborted {
		data.Status = protocol.TableVoid
	}
	for position, number := range table.Entrants {
		seat := entrantOf(state, number)
		seat.Won, seat.NoShow = item.Won.Has(position), absent.Has(position)
		data.Seats = append(data.Seats, seat)
	}
}

func entrantOf(state *rules.State, number int) protocol.FeedEntrant {
	return protocol.FeedEntrant{Entrant: number, Bot: state.Entrant(number).Bot != ""}
}

// addNames shows what the standings show.
func addNames(t *service.Tournament, entrants []protocol.FeedEntrant) {
	if len(entrants) == 0 {
		return
	}
	lines := make([]protocol.Standing, len(entrants))
	for i := range entrants {
		lines[i].Entrant = entrants[i].Entrant
	}
	t.Label(lines)
	for i := range entrants {
		entrants[i].Name = lines[i].Name
	}
}
