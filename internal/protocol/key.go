package protocol

import "time"

// Scope is something that a program's key may do.
type Scope string

// The scopes. Each includes ScopeRead.
const (
	ScopeRead     Scope = "read"
	ScopePlay     Scope = "play"
	ScopeOrganise Scope = "organise"
)

// Scopes lists them all.
var Scopes = []Scope{ScopeRead, ScopePlay, ScopeOrganise}

// Key lets a program act as a player, within its scopes.
type Key struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Scopes  []Scope   `json:"scopes"`
	Created time.Time `json:"created"`
}
