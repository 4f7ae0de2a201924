package protocol

import "strings"

// ProgramPrefix begins the ID of a player who signed up as a bot. It is in the ID so that every log,
// result and reply that names the player also says so.
const ProgramPrefix = "program-"

// IsProgram says whether a player signed up as a bot. The service's own bots are no players.
func IsProgram(player string) bool { return strings.HasPrefix(player, ProgramPrefix) }
