package standings

import (
	"strconv"
	"strings"

	"hellapagos/internal/people/names"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// Label is the words that belong to an entrant, none of which is in the log.
type Label struct {
	Name string `json:"name"`
	Team string `json:"team,omitempty"`
	Ref  string `json:"ref,omitempty"`
}

// WithoutRef is the part of the label that everyone may see.
func (l Label) WithoutRef() Label { return Label{Name: l.Name, Team: l.Team} }

// Register holds each entrant's label, and finds namesakes. Its zero value is empty.
type Register struct {
	entries []entry
	bearers map[string]int
}

type entry struct {
	Label
	// hidden says that the player is banned, or that a moderator has hidden their name.
	hidden, banned bool
	skeleton       string
	// words is the name and the team as a search compares them.
	words string
}

// nobody stands in for an entrant with no entry. It is never written.
var nobody entry

// Set gives an entrant their label.
func (r *Register) Set(entrant int, label Label) {
	e := r.clear(entrant)
	*e = entry{Label: label, hidden: e.hidden, banned: e.banned, skeleton: names.Skeleton(label.Name), words: names.Searchable(label.Name + "\n" + label.Team)}
	if e.skeleton != "" {
		r.bearers[e.skeleton]++
	}
}

// SetHidden says whether the site hides the name of an entrant's player, and whether it has banned them.
func (r *Register) SetHidden(entrant int, hidden, banned bool) {
	if entrant <= len(r.entries) {
		r.entries[entrant-1].hidden, r.entries[entrant-1].banned = hidden, banned
	}
}

// IsHidden says whether the site or an organiser hides an entrant's name.
func (r *Register) IsHidden(state *rules.State, entrant int) bool {
	e := state.Entrant(entrant)
	// A roster's names are among the texts of a tournament that is taken down.
	return r.entry(entrant).hidden || e.NameHidden || state.Down && e.Import != 0
}

// SetBot names a bot, whose number is in its name and so is nobody's namesake.
func (r *Register) SetBot(entrant int) {
	number := strconv.Itoa(entrant)
	*r.clear(entrant) = entry{Label: Label{Name: "Bot " + number}, words: "bot " + number}
}

func (r *Register) clear(entrant int) *entry {
	if r.bearers == nil {
		r.bearers = map[string]int{}
	}
	if missing := entrant - len(r.entries); missing > 0 {
		r.entries = append(r.entries, make([]entry, missing)...)
	}
	e := &r.entries[entrant-1]
	r.bearers[e.skeleton]--
	if r.bearers[e.skeleton] <= 0 {
		delete(r.bearers, e.skeleton)
	}
	return e
}

func (r *Register) entry(entrant int) *entry {
	if entrant < 1 || entrant > len(r.entries) {
		return &nobody
	}
	return &r.entries[entrant-1]
}

// Label is empty for an entrant who has none.
func (r *Register) Label(entrant int) Label { return r.entry(entrant).Label }

// Fill puts into a standing what everyone may read of its entrant.
func (r *Register) Fill(state *rules.State, standing *protocol.Standing) {
	e, label := state.Entrant(standing.Entrant), r.Label(standing.Entrant)
	if !state.Down && !state.HiddenTeams[e.Team] {
		standing.Team = label.Team
	}
	standing.Banned, standing.Program, standing.NameHidden = r.entry(standing.Entrant).banned, protocol.IsProgram(e.LastPlayer()), r.IsHidden(state, standing.Entrant)
	if !standing.NameHidden {
		standing.Name, standing.Namesake = label.Name, r.HasNamesake(standing.Entrant)
	}
}

// HasNamesake says whether another entrant's name looks like this one's.
func (r *Register) HasNamesake(entrant int) bool { return r.bearers[r.entry(entrant).skeleton] > 1 }

// Finder tells which entrants a search means: "#12" or "Sara #12" is a number, and anything else
// is part of a name or a team. With byRef, a whole ref is found too.
func (r *Register) Finder(search string, byRef bool) func(entrant int) bool {
	search = strings.TrimSpace(search)
	words, wanted := names.NewSearch(search), NumberIn(search)
	return func(entrant int) bool {
		e := r.entry(entrant)
		return entrant == wanted || words.Matches(e.words) || (byRef && e.Ref == search)
	}
}

// NumberIn is the entrant's number that a search ends with, or 0.
func NumberIn(search string) (number int) {
	words := names.Searchable(search)
	if at := strings.LastIndexByte(words, '#'); at >= 0 {
		number, _ = strconv.Atoi(words[at+1:])
	}
	return number
}
