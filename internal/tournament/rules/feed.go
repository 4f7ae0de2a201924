package rules

import (
	"slices"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// entrantsPerRuling keeps an event of the feed small, however many one ruling names.
const entrantsPerRuling = 100

// FeedItem is an event of the feed. It notes whatever a later ruling could change, and points to the rest.
// Its JSON names are short because a snapshot holds many.
type FeedItem struct {
	Type protocol.FeedType `json:"y"`
	// At is in Unix milliseconds.
	At int64 `json:"t"`
	// Round, Table and Line count from 1 in State.Rounds, State.Tables and State.Audit.
	Round int `json:"r,omitempty"`
	Table int `json:"b,omitempty"`
	Line  int `json:"l,omitempty"`
	// Ruled is the table's status if an organiser has settled it. Otherwise its game's own result counts.
	Ruled protocol.TableStatus `json:"s,omitempty"`
	Won   Seats                `json:"w,omitempty"`
	// Entrants are those of a ruling, or the champion.
	Entrants []int `json:"e,omitempty"`
}

// extendFeed follows an event's apply. Readers hold IDs, so for events that exist it must add the same items in every release.
func (s *State) extendFeed(event events.Event, at time.Time, statusBefore protocol.TournamentStatus, closedTable bool) {
	var items []FeedItem
	switch e := event.(type) {
	case *StatusChanged:
		items = s.statusItems(statusBefore)
	case *RoundBegan:
		items = []FeedItem{{Type: protocol.FeedRoundStarted, Round: len(s.Rounds)}}
	case *RoundEnded:
		items = []FeedItem{{Type: protocol.FeedRoundFinished, Round: len(s.Rounds)}}
	case *GameEnded:
		if closedTable {
			items = []FeedItem{s.tableItem(e.Place, "")}
		}
	case *TableSettled:
		if closedTable {
			items = []FeedItem{s.tableItem(e.Place, e.Status)}
		}
	case *Audited:
		items = s.auditItems(e)
	}
	for _, item := range items {
		item.At = at.UnixMilli()
		s.EventFeed = append(s.EventFeed, item)
	}
}

// FeedLengthAt is how many events the feed had at a time.
func (s *State) FeedLengthAt(at time.Time) int {
	length := len(s.EventFeed)
	for length > 0 && s.EventFeed[length-1].At > at.UnixMilli() {
		length--
	}
	return length
}

func (s *State) statusItems(before protocol.TournamentStatus) []FeedItem {
	switch {
	case s.Status == protocol.TournamentCancelled:
		return []FeedItem{{Type: protocol.FeedCancelled}}
	case s.Status == protocol.TournamentOver:
		finished, lines := FeedItem{Type: protocol.FeedFinished}, s.Count()
		Rank(lines, 0)
		if champion := s.Champion(lines); champion != 0 {
			finished.Entrants = []int{champion}
		}
		return []FeedItem{finished}
	case before == protocol.TournamentOpen:
		return []FeedItem{{Type: protocol.FeedStarted}}
	}
	return nil
}

func (s *State) tableItem(place Place, ruled protocol.TableStatus) FeedItem {
	index, _ := s.IndexOf(place)
	return FeedItem{Type: protocol.FeedTableFinished, Table: index + 1, Ruled: ruled, Won: s.Tables[index].Won}
}

// IsPublic says that an organiser's action may show in the feed.
func (e *Audited) IsPublic() bool {
	return slices.Contains([]protocol.TournamentAction{
		protocol.DoAnnounce, protocol.DoVoid, protocol.DoCorrect, protocol.DoDisqualify, protocol.DoRemove, protocol.DoReinstate,
	}, e.Action)
}

func (s *State) auditItems(line *Audited) (items []FeedItem) {
	if !line.IsPublic() {
		return nil
	}
	if line.Action == protocol.DoAnnounce {
		return []FeedItem{{Type: protocol.FeedAnnouncement, Line: len(s.Audit)}}
	}
	if index, onTable := s.IndexOf(line.Place); onTable {
		ruling := s.tableItem(line.Place, s.Tables[index].Status)
		ruling.Type, ruling.Line = protocol.FeedRuling, len(s.Audit)
		return []FeedItem{ruling}
	}
	// Spectators don't know of those who were never let in.
	listed := slices.DeleteFunc(append([]int{line.Entrant}, line.Entrants...), func(number int) bool {
		return s.Entrant(number) == nil || s.Entrant(number).Unlisted
	})
	for some := range slices.Chunk(listed, entrantsPerRuling) {
		items = append(items, FeedItem{Type: protocol.FeedRuling, Line: len(s.Audit), Entrants: some})
	}
	return items
}
