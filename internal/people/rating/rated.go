package rating

import "hellapagos/internal/protocol"

// IsRated is true of a game that the service seated for rating, that people played, and that ran to its end.
func IsRated(result protocol.Result) bool {
	if result.Origin == nil || result.Origin.Unrated {
		return false
	}
	seated := result.Origin.Kind == protocol.OriginTournament || result.Origin.Kind == protocol.OriginQuickMatch
	return seated && result.RanToItsEnd() && !result.HadBots()
}
