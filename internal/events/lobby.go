package events

import "hellapagos/internal/protocol"

// Created is a game's first event.
type Created struct {
	// RulesVersion names the rules and the derivation of the deal.
	RulesVersion int `json:"rules_version"`
	// Seed is in hex, and is secret until the game is over.
	Seed     string            `json:"seed"`
	Settings protocol.Settings `json:"settings"`
	// Host is empty at a table that the service seats.
	Host    string           `json:"host,omitempty"`
	Origin  *protocol.Origin `json:"origin,omitempty"`
	Invited []string         `json:"invited,omitempty"`
}

// Joined adds a person or a bot to the lobby.
type Joined struct {
	Player  string            `json:"player"`
	Bot     protocol.Strength `json:"bot,omitempty"`
	Entropy string            `json:"entropy,omitempty"`
}

// Rejoined replaces the entropy of someone who is in the lobby already.
type Rejoined struct {
	Player  string `json:"player"`
	Entropy string `json:"entropy"`
}

// Departed frees a place in the lobby.
type Departed struct {
	Player string `json:"player"`
	// Removed says that it was the host's doing.
	Removed bool `json:"removed,omitempty"`
	// Host is the host from now on, if a person is left.
	Host string `json:"host,omitempty"`
}

// Configured replaces the lobby's settings.
type Configured struct {
	Settings protocol.Settings `json:"settings"`
	// RulesVersion is set if the new preset belongs to another ruleset.
	RulesVersion int `json:"rules_version,omitempty"`
}

// Started is the deal.
type Started struct {
	Rules protocol.Rules `json:"rules"`
	// Seating gives, by seat, the player's place in the order of joining.
	Seating    []int                `json:"seating"`
	Characters []protocol.Character `json:"characters"`
	Hidden     protocol.Character   `json:"hidden"`
}
