package listing

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/texts"
)

const (
	// A cursor is the Age of a tournament that has ended, or else livePositions plus a place in the order.
	livePositions = 1 << 52
	defaultLimit  = 50
	// overdueAfter its start time, a tournament that never started no longer counts as upcoming.
	overdueAfter = time.Hour
)

// Question asks for a page of the public tournaments, or of By's.
type Question struct {
	By    string `json:"by,omitempty"`
	Limit int    `json:"limit,omitempty"`
	After int    `json:"after,omitempty"`
	// Upcoming keeps to the tournaments that are running or yet to start.
	Upcoming bool `json:"upcoming,omitempty"`
}

// pageQuery is answered by any projector, which asks the rest of every partition's owner.
var (
	pageQuery   = rpc.Read[Question, protocol.TournamentList]{Name: "tournament-list"}
	linesQuery  = rpc.Read[Question, []Line]{Name: "tournament-lines"}
	memberQuery = rpc.Read[string, []string]{Name: "tournaments-of"}
	seasonQuery = rpc.Read[string, []Line]{Name: "tournaments-in-season"}
)

// Page has the site's own events first, then running tournaments and then upcoming ones, by their start, and the rest newest first.
func Page(ctx context.Context, conn *bus.Conn, q Question) (protocol.TournamentList, error) {
	q.Limit = cmp.Or(q.Limit, defaultLimit)
	return pageQuery.AskOwner(ctx, conn, conn.PartitionOf(q.By), q)
}

// Of gives every tournament that a player has had a part in, and those that are parked, which may be among them.
func Of(ctx context.Context, conn *bus.Conn, player string) ([]string, error) {
	found, err := memberQuery.AskOwners(ctx, conn, player)
	return slices.Concat(found...), err
}

// InSeason gives the tournaments that count for a season, with no names.
func InSeason(ctx context.Context, conn *bus.Conn, season string) ([]Line, error) {
	found, err := seasonQuery.AskOwners(ctx, conn, season)
	return slices.Concat(found...), err
}

type queries struct {
	projector.Rows
	words *texts.Store
}

func (x queries) endpoints() rpc.Service {
	return rpc.Service{
		pageQuery.By(x.page), linesQuery.By(x.lines),
		memberQuery.By(func(ctx context.Context, player string) ([]string, error) {
			return projector.Select[string](ctx, x.Rows, `SELECT DISTINCT json_quote(id) FROM members WHERE part = ?1 AND player IN (?2, ?3)`, player, anyone)
		}),
		seasonQuery.By(func(ctx context.Context, season string) ([]Line, error) {
			return projector.Select[Line](ctx, x.Rows, `SELECT line FROM tournaments WHERE +part = ?1 AND season = ?2 AND season != ''`, season)
		}),
	}
}

// rank puts the site's own events first, while they are running or upcoming.
func (line Line) rank() int {
	if line.Summary.Official && line.Phase < overdue {
		return 0
	}
	return 1
}

// skipped is how many live tournaments the pages before have shown.
func (q Question) skipped() int { return max(q.After-livePositions, 0) }

// lines gives enough of one partition's for the page, if they were all the first.
func (x queries) lines(ctx context.Context, q Question) (lines []Line, err error) {
	from := `FROM tournaments WHERE part = ?1 AND listed = 1 AND ?2 = ''`
	line := `line`
	if q.By != "" {
		line = `json_set(line, '$.summary.organiser', json(iif(organiser, 'true', 'false')), '$.summary.invited', json(iif(invited, 'true', 'false')))`
		from = `FROM members CROSS JOIN tournaments USING (id) WHERE members.part = ?1 AND player = ?2 AND current`
	}
	before := math.MaxInt64
	if q.After > 0 && q.After < livePositions {
		before = q.After
	} else {
		lines, err = projector.Select[Line](ctx, x.Rows, `
			SELECT json_set(`+line+`, '$.phase', shown) FROM (SELECT *, iif(phase = ?3 AND start < ?4, ?5, phase) AS shown `+from+` AND phase < ?6)
			ORDER BY shown < ?5 AND line ->> '$.summary.official' IS NOT NULL DESC, shown, start, age DESC LIMIT ?7`,
			q.By, scheduled, time.Now().Add(-overdueAfter).UnixMicro(), overdue, ended, q.skipped()+q.Limit+1)
	}
	if err != nil || q.Upcoming {
		return slices.DeleteFunc(lines, func(line Line) bool { return line.Phase == overdue }), err
	}
	over, err := projector.Select[Line](ctx, x.Rows, `SELECT `+line+` `+from+` AND phase = ?3 AND age < ?4 ORDER BY age DESC LIMIT ?5`, q.By, ended, before, q.Limit+1)
	return append(lines, over...), err
}

func (x queries) page(ctx context.Context, q Question) (protocol.TournamentList, error) {
	found, err := linesQuery.AskOwners(ctx, x.Bus, q)
	lines := slices.SortedFunc(slices.Values(slices.Concat(found...)), func(a, b Line) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Phase, b.Phase), cmp.Compare(a.Start, b.Start), cmp.Compare(b.Age, a.Age))
	})
	for skip := q.skipped(); skip > 0 && len(lines) > 0 && lines[0].Phase != ended; skip-- {
		lines = lines[1:]
	}
	page := protocol.TournamentList{Tournaments: []protocol.TournamentSummary{}}
	if len(lines) > q.Limit {
		lines = lines[:q.Limit]
		page.Next = strconv.Itoa(livePositions + q.skipped() + q.Limit)
		if last := lines[q.Limit-1]; last.Phase == ended {
			page.Next = strconv.FormatInt(last.Age, 10)
		}
	}
	for i := 0; i < len(lines) && err == nil; i++ {
		lines[i].Summary.Invited = lines[i].Summary.Invited && lines[i].Phase != ended
		lines[i].Summary.Name, err = x.words.Load(ctx, lines[i].Name)
		page.Tournaments = append(page.Tournaments, lines[i].Summary)
	}
	return page, err
}
