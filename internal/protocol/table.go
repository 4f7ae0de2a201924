package protocol

import (
	"cmp"
	"time"
)

// Seat finds a player's seat.
func (v *View) Seat(player string) (Seat, bool) {
	for _, seat := range v.Seats {
		if seat.Player == player {
			return seat, true
		}
	}
	return Seat{}, false
}

// Playing says that the game has started and is not over.
func (v *View) Playing() bool { return v.Phase != PhaseLobby && v.Phase != PhaseOver }

// OpenChat says that spectators may read the table's chat.
func (v *View) OpenChat() bool { return v.Settings.Public || v.InTournament() }

// ChatStart is the time from which a reader gets the table's chat. What was said while it was private stays with those who sat there.
func (v *View) ChatStart(reader string) time.Time {
	if seat, seated := v.Seat(reader); seated {
		return seat.ChatFrom
	}
	return v.ChatFrom
}

// SeatLabels are what a tournament says of those at one of its tables, by player.
type SeatLabels map[string]SeatLabel

// SeatLabel is the part of a seat that is the tournament's to say.
type SeatLabel struct {
	Entrant int `json:"entrant"`
	// Name is the roster's, which stands in for the player's own.
	Name     string `json:"name,omitempty"`
	Namesake bool   `json:"namesake,omitempty"`
	Hidden   bool   `json:"hidden,omitempty"`
	Muted    bool   `json:"muted,omitempty"`
}

// Label adds them to the view's seats.
func (v *View) Label(labels SeatLabels) {
	for i := range v.Seats {
		seat := &v.Seats[i]
		label := labels[seat.Player]
		seat.Entrant, seat.Namesake, seat.Muted = label.Entrant, label.Namesake, label.Muted
		seat.Name = label.Shown(seat.Name)
	}
}

// Shown is the name that the table shows for a player whose own is given.
func (l SeatLabel) Shown(own string) string {
	if l.Hidden || own == "" {
		return ""
	}
	return cmp.Or(l.Name, own)
}

// InTournament says that a tournament seated the table.
func (v *View) InTournament() bool { return v.Origin != nil && v.Origin.Kind == OriginTournament }

// Names lists the seats' names.
func (v *View) Names() []string {
	names := make([]string, len(v.Seats))
	for i := range v.Seats {
		names[i] = v.Seats[i].Name
	}
	return names
}

// Number gives each seat its Ordinal.
func (v *View) Number(ordinals []int) {
	for i := range v.Seats {
		v.Seats[i].Ordinal = ordinals[i]
	}
}
