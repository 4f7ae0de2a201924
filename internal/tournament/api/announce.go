package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/recurrence"
	"hellapagos/internal/tournament/season"
	"hellapagos/internal/tournament/service"
)

const (
	calendarType = "text/calendar"
	// usualRound is a guess at a game's length, for the end that calendars want.
	usualRound = 20 * time.Minute
	// alarmAhead is 15 minutes before the start, when check-in is open.
	alarmAhead = "-PT15M"

	previewRunes = 300
	maxPreviews  = 1024
	// A page is served without its preview if that takes longer than previewTimeout.
	previewTimeout = time.Second
)

func (a *api) mountCalendar(gw *gateway.Gateway) {
	gw.HandleRaw(gateway.Raw{Route: get("export-calendar", one+"/calendar.ics", "Export the event for a calendar"), Produces: calendarType}, a.calendar)
}

func (a *api) calendar(w http.ResponseWriter, r *http.Request, _ gateway.Caller) error {
	shown, err := service.Ask(r.Context(), a.conn, service.Overview, service.Question{Tournament: r.PathValue("id")})
	if err != nil {
		return err
	}
	if shown.TakenDown {
		return protocol.Because("taken_down").Refuse(protocol.NotFound, "the site's moderators have taken this tournament down")
	}
	start := cmp.Or(shown.StartsAt, shown.StartedAt)
	if start == nil {
		return protocol.Refuse(protocol.Conflict, "the tournament has no start time yet")
	}
	link := originOf(r, a.publicURL) + "/t/" + shown.ID
	calendar := ics.NewCalendarFor("Hellapagos")
	calendar.SetMethod(ics.MethodPublish)
	event := calendar.AddEvent(shown.ID + "@hellapagos")
	event.SetDtStampTime(time.Now())
	// A calendar takes the file with the higher number for the newer one.
	event.SetSequence(shown.Version)
	event.SetStartAt(*start)
	event.SetEndAt(start.Add(likelyLength(shown.TournamentPlan, *start)))
	event.SetSummary(shown.Name)
	event.SetDescription(strings.TrimSpace(shown.Description + "\n\n" + link))
	event.SetURL(link)
	if shown.Status == protocol.TournamentCancelled {
		event.SetStatus(ics.ObjectStatusCancelled)
	} else {
		alarm := event.AddAlarm()
		alarm.SetAction(ics.ActionDisplay)
		alarm.SetTrigger(alarmAhead)
		alarm.SetDescription(shown.Name)
	}
	attach(w, calendarType, "calendar.ics")
	serve(w, r, []byte(calendar.Serialize(ics.WithNewLineWindows)))
	return nil
}

func likelyLength(plan protocol.TournamentPlan, start time.Time) (length time.Duration) {
	round := usualRound + time.Duration(plan.BreakSeconds)*time.Second
	for _, stage := range plan.Stages {
		if stage.StartsAt != nil {
			length = max(length, stage.StartsAt.Sub(start))
		}
		switch stage.Format {
		case protocol.FormatSwiss:
			length += time.Duration(stage.Rounds) * round
		case protocol.FormatArena:
			length += time.Duration(stage.Seconds)*time.Second + round
		case protocol.FormatFinal:
			length += time.Duration(stage.Games) * round
		}
	}
	return length
}

// originOf is the site's address, or else the one that the request was sent to.
func originOf(r *http.Request, publicURL string) string {
	scheme := "http"
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	return cmp.Or(publicURL, scheme+"://"+r.Host)
}

// Previews gives what a link to a tournament's or a season's page shows, and nil for any other page.
func Previews(conn *bus.Conn, publicURL string) func(*http.Request) *protocol.Preview {
	// A crowd that opens one link costs a look-up a second.
	previews := cache.New[string, *protocol.Preview](cache.Options{Size: maxPreviews, Lifetime: time.Second})
	return func(r *http.Request) *protocol.Preview {
		kind, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		id, _, _ := strings.Cut(rest, "/")
		if kind != "t" && kind != "s" || !ids.Valid(id) {
			return nil
		}
		shared, _ := previews.Get(r.Context(), kind+id, func(ctx context.Context, _ string) (*protocol.Preview, error) {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), previewTimeout)
			defer cancel()
			if kind == "s" {
				return seasonPreview(ctx, conn, id), nil
			}
			return tournamentPreview(ctx, conn, id), nil
		})
		if shared == nil {
			return nil
		}
		return &protocol.Preview{Title: shared.Title, Description: shared.Description, Origin: originOf(r, publicURL), Path: r.URL.EscapedPath()}
	}
}

func tournamentPreview(ctx context.Context, conn *bus.Conn, id string) *protocol.Preview {
	shown, err := service.Ask(ctx, conn, service.Overview, service.Question{Tournament: id})
	if err != nil || shown.TakenDown {
		return nil
	}
	text := []rune(strings.Join(strings.Fields(shown.Description), " "))
	if len(text) > previewRunes {
		text = append(text[:previewRunes], '…')
	}
	return &protocol.Preview{Title: shown.Name, Description: cmp.Or(string(text), inBrief(shown))}
}

// inBrief stands in for a description.
func inBrief(shown protocol.Tournament) string {
	if shown.StartsAt == nil || shown.Status != protocol.TournamentOpen {
		return fmt.Sprintf("A Hellapagos tournament (%s). Entrants: %d.", shown.Status, shown.Entrants)
	}
	start := shown.StartsAt.UTC()
	if shown.Repeat != nil {
		if zone, err := recurrence.Zone(shown.Repeat.Zone); err == nil {
			start = start.In(zone)
		}
	}
	return "A Hellapagos tournament. It starts on " + start.Format("Monday 2 January 2006 at 15:04 MST") + "."
}

func seasonPreview(ctx context.Context, conn *bus.Conn, id string) *protocol.Preview {
	shown, err := season.Ask(ctx, conn, season.Overview, season.Question{Season: id})
	if err != nil || shown.TakenDown {
		return nil
	}
	return &protocol.Preview{Title: shown.Name, Description: fmt.Sprintf("The standings of a Hellapagos season. Events: %d.", len(shown.Events))}
}
