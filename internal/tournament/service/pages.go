package service

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

const (
	defaultLimit  = 50
	answersAtOnce = 32
	// pageBytes keeps an answer within one bus message. JSON takes up to 6 bytes for a byte of text.
	pageBytes   = 800 << 10
	itemBytes   = 420
	escapeBytes = 6
)

// pager fills a page up to its limit, or until it would no longer fit a message.
type pager struct {
	room, bytes int
	// last is the position of the last item taken, and next is set once an item has been left out.
	last int
	next string
}

func newPager(q Question) *pager {
	return &pager{room: cmp.Or(max(q.Limit, 0), defaultLimit), bytes: pageBytes}
}

// takes says whether the item at a position gets on the page.
func (p *pager) takes(position int) bool {
	if p.room > 0 && p.bytes > 0 {
		p.room, p.last = p.room-1, position
		return true
	}
	if p.next == "" {
		p.next = strconv.Itoa(p.last)
	}
	return false
}

// spendNumbers counts a list of entrants against the page's size.
func (p *pager) spendNumbers(numbers []int) { p.bytes -= len("250000,") * len(numbers) }

// spend counts an item with these words against the page's size.
func (p *pager) spend(words ...string) {
	p.bytes -= itemBytes
	for _, text := range words {
		p.bytes -= escapeBytes * len(text)
	}
}

func (s *Service) standings(ctx context.Context, q Question) (StandingsAnswer, error) {
	// A crowd is answered from memory, with no round trip.
	if t, open := s.tournaments.GetIfPresent(q.Tournament); open && !q.Pin && q.Pinned == 0 && t.isLabelled() {
		if board := t.recentBoard(q.MinVersion); board != nil {
			return t.standings(board, q), nil
		}
	}
	t, err := s.Open(ctx, q.Tournament)
	if err != nil {
		return StandingsAnswer{}, err
	}
	board, err := t.board(q)
	if err != nil {
		return StandingsAnswer{}, err
	}
	return t.standings(board, q), nil
}

func (t *Tournament) standings(board *standings.Board, q Question) (answer StandingsAnswer) {
	page := protocol.StandingsPage{Version: board.Version, Total: len(board.Lines), Standings: []protocol.Standing{}}
	pager := newPager(q)
	var ranks []int
	if q.Search == "" {
		for rank := min(q.After, page.Total) + 1; rank <= page.Total && len(ranks) <= pager.room; rank++ {
			ranks = append(ranks, rank)
		}
	} else {
		t.mu.Lock()
		ranks = board.Find(t.register.Finder(q.Search, false))
		t.mu.Unlock()
	}
	t.View(func(state *rules.State) {
		if q.Search != "" {
			// A search must not tell whose name is hidden.
			ranks = slices.DeleteFunc(ranks, func(rank int) bool {
				entrant := board.Lines[rank-1].Entrant
				return t.register.IsHidden(state, entrant) && entrant != standings.NumberIn(q.Search)
			})
			page.Total = len(ranks)
		}
		for _, rank := range ranks {
			if rank > q.After && pager.takes(rank) {
				standing := board.Standing(state, &t.register, board.Lines[rank-1].Entrant)
				pager.spend(standing.Name, standing.Team)
				page.Standings = append(page.Standings, standing)
			}
		}
		page.Next = pager.next
		answer = StandingsAnswer{Page: page, Stamp: t.edition + "-" + strconv.Itoa(board.Version)}
	})
	return answer
}

func (s *Service) entrants(ctx context.Context, q Question) (protocol.EntrantsPage, error) {
	page, pager := protocol.EntrantsPage{Entrants: []protocol.EntrantDetail{}}, newPager(q)
	t, err := s.OpenAsOrganiser(ctx, q.Tournament, q.By)
	if err != nil {
		return page, err
	}
	t.ViewRanked(q.MinVersion, func(state *rules.State, board *standings.Board) {
		matches := t.register.Finder(q.Search, true)
		for number := 1; number <= len(state.Entrants); number++ {
			e := state.Entrant(number)
			if e.GivenUp() || (q.Status != "" && state.StatusOf(e) != q.Status) || (q.Search != "" && !matches(number)) {
				continue
			}
			page.Total++
			if number > q.After && pager.takes(number) {
				detail := t.detail(board, number)
				pager.spend(detail.Name, detail.Team, detail.Ref, detail.Code)
				page.Entrants = append(page.Entrants, detail)
			}
		}
	})
	page.Next = pager.next
	err = t.addAnswers(ctx, &page)
	return page, err
}

// unmasked is a standing as organisers see it: with the newest status, and with a name that is hidden.
func (t *Tournament) unmasked(board *standings.Board, number int) protocol.Standing {
	standing := board.Standing(t.state, &t.register, number)
	standing.Status, standing.Name, standing.Team = t.state.StatusOf(t.state.Entrant(number)), t.register.Label(number).Name, t.register.Label(number).Team
	return standing
}

func (t *Tournament) detail(board *standings.Board, number int) protocol.EntrantDetail {
	e := t.state.Entrant(number)
	detail := protocol.EntrantDetail{
		Standing: t.unmasked(board, number), Rating: e.Rating, Ref: t.register.Label(number).Ref,
		TeamHidden: t.state.HiddenTeams[e.Team], Unclaimed: e.Kept, Muted: e.Muted, Network: t.networkOf(number),
	}
	if e.Import != 0 {
		detail.Code = t.Key.Link(number, e.Link)
	}
	return detail
}

func (s *Service) tables(ctx context.Context, q Question) (protocol.TablesPage, error) {
	return read(ctx, s, q.Tournament, func(t *Tournament) (protocol.TablesPage, error) {
		indexes := t.findTables(q)
		page, pager := protocol.TablesPage{Total: len(indexes), Tables: []protocol.TournamentTable{}}, newPager(q)
		for _, index := range indexes {
			// A table's own index is a cursor that holds still while other tables finish.
			if position := index + 1; position > q.After && pager.takes(position) {
				table := t.table(index)
				for _, seat := range table.Seats {
					pager.spend(seat.Name)
				}
				page.Tables = append(page.Tables, table)
			}
		}
		page.Next = pager.next
		return page, nil
	})
}

func (t *Tournament) findTables(q Question) (indexes []int) {
	from, to := 0, len(t.state.Tables)
	if q.Round != 0 {
		from, to = t.state.RoundTables(q.Round)
	}
	if q.Round != 0 && q.Table > 0 {
		from += min(q.Table-1, to-from)
		to = min(from+1, to)
	}
	for index := from; index < to; index++ {
		table := &t.state.Tables[index]
		if (!q.Open || table.Status == protocol.TableOpen) && (q.Entrant == 0 || slices.Contains(table.Entrants, q.Entrant)) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func (t *Tournament) table(index int) protocol.TournamentTable {
	table, place := t.state.Tables[index], t.state.PlaceOf(index)
	shown := protocol.TournamentTable{
		Round: place.Round, Table: place.Table, Stage: t.state.Rounds[place.Round-1].Stage, Game: rules.GameID(t.ID, place),
		Status: protocol.TableOpen, SeatedAt: time.UnixMilli(table.SeatedAt).UTC(),
	}
	closed := table.Status != protocol.TableOpen
	if closed {
		shown.Status, shown.Ending, shown.CountedAt = table.Status, table.Ending, new(time.UnixMilli(table.CountedAt).UTC())
	}
	for position, number := range table.Entrants {
		e, named := t.state.Entrant(number), protocol.Standing{Entrant: number}
		t.register.Fill(t.state, &named)
		shown.Seats = append(shown.Seats, protocol.TableSeat{
			Entrant: number, Player: e.LastPlayer(), Name: named.Name, Namesake: named.Namesake, Program: named.Program,
			Bot: e.Bot != "", Won: closed && table.Won.Has(position), NoShow: closed && table.Absent.Has(position),
		})
	}
	return shown
}

// addAnswers reads the answers of a page's entrants, and shortens the page if they would not fit.
func (t *Tournament) addAnswers(ctx context.Context, page *protocol.EntrantsPage) error {
	var entrants []rules.Entrant
	t.View(func(state *rules.State) {
		for i := 0; i < len(page.Entrants) && state.Plan.Question != ""; i++ {
			entrants = append(entrants, *state.Entrant(page.Entrants[i].Entrant))
		}
	})
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(answersAtOnce)
	for i, entrant := range entrants {
		reads.Go(func() (err error) {
			page.Entrants[i].Answer, err = t.service.Texts.Answer(ctx, t.ID, entrant)
			return err
		})
	}
	err := reads.Wait()
	used := 0
	for i, entrant := range page.Entrants[:len(entrants)] {
		used += itemBytes + escapeBytes*len(entrant.Name+entrant.Team+entrant.Ref+entrant.Code+entrant.Answer)
		if used > pageBytes {
			page.Entrants, page.Next = page.Entrants[:i], strconv.Itoa(page.Entrants[i-1].Entrant)
			break
		}
	}
	return err
}
