// Package rules decides a tournament's entry, seating, scoring and stages. It is pure. Each topic's file holds
// its commands, their decisions, and the events that they cause.
//
// Its log holds numbers and IDs only. Entrants and teams are numbered from 1, and an organiser's
// words are stored elsewhere, under a key. Work that grows with the field is done in parts, so
// that no record comes near the size of a bus message.
package rules

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// Kind is how the pipeline runs tournaments.
var Kind = decider.Kind{
	Name:   decider.Tournament,
	Events: catalog,
	New:    func(id string) decider.State { return New(id) },
}

// Log names a tournament's log.
func Log(id string) decider.Key { return decider.Key{Kind: decider.Tournament, ID: id} }

// State is the fold of a tournament's log.
type State struct {
	ID      string                  `json:"id"`
	Plan    protocol.TournamentPlan `json:"plan"`
	Created time.Time               `json:"created"`
	Seed    string                  `json:"seed"`
	// Ruleset is the version of the ruleset that it is played by.
	Ruleset int `json:"ruleset"`
	// Status is empty before the tournament is created.
	Status   protocol.TournamentStatus `json:"status"`
	PausedAt time.Time                 `json:"paused_at,omitzero"`
	EndedAt  time.Time                 `json:"ended_at,omitzero"`
	Pauses   int                       `json:"pauses"`
	// Events counts the events applied, and Touched is the time of the last.
	Events  int       `json:"events"`
	Touched time.Time `json:"touched"`

	Owner      string   `json:"owner"`
	Organisers []string `json:"organisers"`
	// Recovery is the generation of the owner's recovery code.
	Recovery int       `json:"recovery"`
	Audit    []Audited `json:"audit"`
	// Named, Described, Announced and Prolonged are numbers of lines in Audit.
	Named     int   `json:"named"`
	Described int   `json:"described,omitempty"`
	Announced []int `json:"announced"`
	Prolonged []int `json:"prolonged"`

	Entrants    []Entrant `json:"entrants"`
	Census      Census    `json:"census"`
	Bots        int       `json:"bots"`
	CheckInOpen bool      `json:"check_in_open"`
	Imports     []Import  `json:"imports"`
	Staged      *Staged   `json:"staged,omitempty"`
	// GivenUp lists the places that their players left for a place on the roster.
	GivenUp []int `json:"given_up"`
	// Kept lists the entrants whose place is in play while their new link is unclaimed.
	Kept []int `json:"kept"`
	// Handovers counts the places that have gone from one player to another.
	Handovers int `json:"handovers"`
	// Barrings counts the rulings and new links that shut someone out of their seat.
	Barrings int       `json:"barrings"`
	Networks []Network `json:"networks"`
	// Providers has the player whom each account at the site's provider let in, by its tag.
	Providers map[string]string `json:"providers,omitempty"`
	// Pairs were flagged for their ballots, and Calls are open. Both are oldest first.
	Pairs [][2]int `json:"pairs"`
	Calls []Call   `json:"calls"`

	// Rankings are those of its qualifiers that have ended, the earliest first.
	Rankings []Ranking `json:"rankings,omitempty"`
	// PlacesStale says that something has happened which may pass a qualifier's place on.
	PlacesStale bool `json:"places_stale,omitempty"`
	// Feeds are the finals that it is, or was, a qualifier of.
	Feeds []Feed `json:"feeds,omitempty"`

	// Occurrence is its place in a series, and Next that of the one that is planned to follow.
	Occurrence *Occurrence `json:"occurrence,omitempty"`
	Next       *Occurrence `json:"next,omitempty"`

	// Moderation has the moderators' latest word on each player, and under "" on the tournament. Moderations counts them all.
	Moderation  map[string]Moderated `json:"moderation,omitempty"`
	Moderations int                  `json:"moderations,omitempty"`
	// Down says that it is taken down, by a moderator or by its owner's ban.
	Down             bool `json:"down,omitempty"`
	PausedByTakeDown bool `json:"paused_by_take_down,omitempty"`
	// HiddenTeams are those whose name only organisers see.
	HiddenTeams map[int]bool `json:"hidden_teams,omitempty"`

	// EventFeed is what spectators' programs are told, in order. An event's ID is its place here, from 1.
	EventFeed []FeedItem `json:"event_feed,omitempty"`
	Webhooks  []Webhook  `json:"webhooks,omitempty"`

	Progress
	Rounds []Round `json:"rounds"`
	Tables []Table `json:"tables"`
	// Open counts the tables that hold up the round, and Live those whose game has not ended.
	// They differ while a game that an organiser has settled is being aborted.
	Open int `json:"open"`
	Live int `json:"live"`

	byPlayer, byNetwork map[string]int
}

// Progress is how far through its stages a tournament is.
type Progress struct {
	// Stage counts from 1, and is never a cut.
	Stage      int `json:"stage"`
	StageRound int `json:"stage_round"`
	Cuts       int `json:"cuts"`
	// Waiting is for an organiser's go.
	Waiting bool `json:"waiting"`
	// Playing lasts for a whole round, and Seating while the round still gets new tables.
	Playing bool `json:"playing"`
	Seating bool `json:"seating"`
	// Short says that a round is due, and waits for a third player.
	Short bool `json:"short,omitempty"`
	// Until ends that wait, or the arena that is being played, or else the break.
	Until time.Time `json:"until,omitzero"`
	// Overtime says that an arena's time is up, and that a newcomer waits for its last table.
	Overtime bool `json:"overtime,omitempty"`
	// FreeSince is when enough of an arena's players were free to fill a table.
	FreeSince time.Time `json:"free_since,omitzero"`
	// MadeUp is the end of the last outage whose time was given back.
	MadeUp time.Time `json:"made_up,omitzero"`
	// CutShort says that too few stayed to finish it.
	CutShort bool `json:"cut_short,omitempty"`
}

// Round is one round. An arena is a single long one.
type Round struct {
	Stage int `json:"stage"`
	// First is the index of its first table in State.Tables.
	First int       `json:"first"`
	Began time.Time `json:"began"`
	Ended time.Time `json:"ended,omitzero"`
}

// Import is a roster upload. Entrants holds the entrant of each of its rows.
type Import struct {
	Batch    string `json:"batch"`
	Entrants []int  `json:"entrants"`
}

// Staged is an upload whose parts are still arriving. It has no effect until it is complete.
type Staged struct {
	Batch string      `json:"batch"`
	Rows  []RosterRow `json:"rows"`
}

// New gives the state before any event.
func New(id string) *State {
	return &State{ID: id, byPlayer: map[string]int{}, byNetwork: map[string]int{}}
}

// UnmarshalJSON reads a snapshot, and remakes the indexes that it leaves out.
func (s *State) UnmarshalJSON(data []byte) error {
	type fields State
	if err := json.Unmarshal(data, (*fields)(s)); err != nil {
		return err
	}
	s.byNetwork = make(map[string]int, len(s.Networks))
	for i, network := range s.Networks {
		s.byNetwork[network.Tag] = i + 1
	}
	s.byPlayer = make(map[string]int, len(s.Entrants))
	for i := range s.Entrants {
		if player := s.Entrants[i].Player; player != "" {
			s.byPlayer[player] = i + 1
		}
	}
	return nil
}

// Ended says that the tournament is over or cancelled.
func (s *State) Ended() bool {
	return isEnd(s.Status)
}

func isEnd(status protocol.TournamentStatus) bool {
	return status == protocol.TournamentOver || status == protocol.TournamentCancelled
}

// Finished says that the tournament has ended, and so has each of its games.
func (s *State) Finished() bool { return s.Ended() && s.Live == 0 }

// Result is a protocol.TournamentResult.
func (s *State) Result() []byte {
	data, _ := json.Marshal(protocol.TournamentResult{
		Tournament: s.ID, Status: s.Status, Entrants: s.Census.Listed, Rounds: len(s.Rounds), EndedAt: s.EndedAt,
	})
	return data
}

// IsOrganiser says whether a player is the owner or a co-organiser.
func (s *State) IsOrganiser(player string) bool {
	return player != "" && (player == s.Owner || slices.Contains(s.Organisers, player))
}

// stage is the stage being played or waited for.
func (s *State) stage() protocol.Stage { return s.Plan.Stages[s.Stage-1] }

// fact is an event that knows its own effect.
type fact interface {
	apply(s *State, at time.Time)
}

// Evolve applies one event.
func (s *State) Evolve(event events.Event, at time.Time) error {
	known, ok := event.(fact)
	if !ok {
		return fmt.Errorf("%s is no tournament's event", event.EventType())
	}
	if created, first := event.(*Created); first && rulesets[max(created.Ruleset, 1)] == nil {
		return fmt.Errorf("%w: tournament ruleset %d", events.ErrNewerFormat, created.Ruleset)
	}
	at = at.UTC()
	status, open := s.Status, s.Open
	known.apply(s, at)
	s.extendFeed(event, at, status, s.Open < open)
	s.Events++
	s.Touched = at
	if s.Census.Free < minTable {
		s.FreeSince = time.Time{}
	} else if s.FreeSince.IsZero() {
		s.FreeSince = at
	}
	return nil
}

// Summary is the tournament's line in a list, with no name yet.
func (s *State) Summary() protocol.TournamentSummary {
	return protocol.TournamentSummary{
		ID: s.ID, Status: s.Status, Entry: s.Plan.Entry, Entrants: s.Census.Listed, StartsAt: s.Plan.StartsAt, Created: s.Created,
		People: s.Census.Listed - s.Bots, Official: s.IsOfficial(), TakenDown: s.Down,
	}
}
