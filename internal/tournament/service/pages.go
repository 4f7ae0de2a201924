package service

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

const (
	defaultLimit = 50
	// pageBytes keeps an answer within one bus message. JSON takes up to 6 bytes for a byte of text.
	pageBytes   = 900 << 10
	itemBytes   = 320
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

// spend counts an item with these words against the page's size.
func (p *pager) spend(words ...string) {
	p.bytes -= itemBytes
	for _, text := range words {
		p.bytes -= escapeBytes * len(text)
	}
}

func (d *Desk) standings(ctx context.Context, q Question) (StandingsAnswer, error) {
	b, err := d.shelved(ctx, q.Tournament)
	if err != nil {
		return StandingsAnswer{}, err
	}
	if answer, ready := b.recentStandings(q); ready {
		return answer, nil
	}
	return read(ctx, d, q.Tournament, func(b *book) (StandingsAnswer, error) {
		board, err := b.board(q)
		if err != nil {
			return StandingsAnswer{}, err
		}
		return b.standings(board, q), nil
	})
}

// recentStandings answers a crowd from memory.
func (b *book) recentStandings(q Question) (_ StandingsAnswer, ready bool) {
	if q.Pin || q.Pinned != 0 {
		return StandingsAnswer{}, false
	}
	b.shown.RLock()
	defer b.shown.RUnlock()
	if board := b.recentBoard(q.MinVersion); board != nil {
		return b.standings(board, q), true
	}
	return StandingsAnswer{}, false
}

func (b *book) standings(board *standings.Board, q Question) StandingsAnswer {
	page := protocol.StandingsPage{Version: board.Version, Total: len(board.Lines), Standings: []protocol.Standing{}}
	pager := newPager(q)
	take := func(rank int) bool {
		if pager.takes(rank) {
			standing := board.Standing(b.state, &b.register, board.Lines[rank-1].Entrant)
			pager.spend(standing.Name, standing.Team)
			page.Standings = append(page.Standings, standing)
		}
		return pager.next == ""
	}
	if q.Search == "" {
		for rank := min(q.After, page.Total) + 1; rank <= page.Total && take(rank); {
			rank++
		}
	} else {
		ranks := board.Find(b.register.Finder(q.Search, false))
		page.Total = len(ranks)
		for _, rank := range ranks {
			if rank > q.After && !take(rank) {
				break
			}
		}
	}
	page.Next = pager.next
	return StandingsAnswer{Page: page, Stamp: b.edition + "-" + strconv.Itoa(board.Version)}
}

func (d *Desk) entrants(ctx context.Context, q Question) (protocol.EntrantsPage, error) {
	return read(ctx, d, q.Tournament, func(b *book) (protocol.EntrantsPage, error) {
		page := protocol.EntrantsPage{Entrants: []protocol.EntrantDetail{}}
		if err := cmp.Or(b.checkOrganiser(q.By), b.readKey(ctx)); err != nil {
			return page, err
		}
		board, pager, matches := b.latestBoard(q.MinVersion), newPager(q), b.register.Finder(q.Search, true)
		for number := 1; number <= len(b.state.Entrants); number++ {
			e := b.state.Entrant(number)
			if e.GivenUp() || (q.Status != "" && b.state.StatusOf(e) != q.Status) || (q.Search != "" && !matches(number)) {
				continue
			}
			if page.Total++; number > q.After && pager.takes(number) {
				detail := protocol.EntrantDetail{Standing: board.Standing(b.state, &b.register, number), Rating: e.Rating, Ref: b.register.Label(number).Ref}
				if detail.Status = b.state.StatusOf(e); e.Import != 0 {
					detail.Code = linkCode(b.key, number, e.Link)
				}
				pager.spend(detail.Name, detail.Team, detail.Ref, detail.Code)
				page.Entrants = append(page.Entrants, detail)
			}
		}
		page.Next = pager.next
		return page, nil
	})
}

func (d *Desk) tables(ctx context.Context, q Question) (protocol.TablesPage, error) {
	return read(ctx, d, q.Tournament, func(b *book) (protocol.TablesPage, error) {
		indexes := b.findTables(q)
		page, pager := protocol.TablesPage{Total: len(indexes), Tables: []protocol.TournamentTable{}}, newPager(q)
		for _, index := range indexes {
			// A table's own index is a cursor that holds still while other tables finish.
			if position := index + 1; position > q.After && pager.takes(position) {
				table := b.table(index)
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

func (b *book) findTables(q Question) (indexes []int) {
	from, to := 0, len(b.state.Tables)
	if q.Round != 0 {
		from, to = b.state.RoundTables(q.Round)
	}
	for index := from; index < to; index++ {
		table := &b.state.Tables[index]
		if (!q.Open || table.Status == protocol.TableOpen) && (q.Entrant == 0 || slices.Contains(table.Entrants, q.Entrant)) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

func (b *book) table(index int) protocol.TournamentTable {
	table, place := b.state.Tables[index], b.state.PlaceOf(index)
	shown := protocol.TournamentTable{
		Round: place.Round, Table: place.Table, Stage: b.state.Rounds[place.Round-1].Stage, Game: rules.GameID(b.id, place),
		Status: protocol.TableOpen, SeatedAt: time.UnixMilli(table.SeatedAt).UTC(),
	}
	closed := table.Status != protocol.TableOpen
	if closed {
		shown.Status, shown.Ending, shown.CountedAt = table.Status, table.Ending, new(time.UnixMilli(table.CountedAt).UTC())
	}
	for position, number := range table.Entrants {
		e := b.state.Entrant(number)
		shown.Seats = append(shown.Seats, protocol.TableSeat{
			Entrant: number, Player: e.LastPlayer(), Name: b.register.Label(number).Name, Namesake: b.register.HasNamesake(number),
			Bot: e.Bot != "", Won: closed && table.Won.Has(position), NoShow: closed && table.Absent.Has(position),
		})
	}
	return shown
}
