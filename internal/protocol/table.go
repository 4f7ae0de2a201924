package protocol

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
func (v *View) OpenChat() bool {
	return v.Settings.Public || v.Origin != nil && v.Origin.Kind == OriginTournament
}
