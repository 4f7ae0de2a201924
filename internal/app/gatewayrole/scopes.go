package gatewayrole

import (
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

// keyAccess is all that a program's key reaches as its player. The account, its keys, moderation, and the codes
// that hand a seat or a tournament to someone else are left out on purpose. A socket's commands need the scope play.
var keyAccess = gateway.KeyAccess{
	Routes: map[protocol.Scope][]string{
		protocol.ScopeRead: {
			"get-me", "get-my-budget", "list-my-games", "list-my-tables", "stream-my-tables", "open-topics-socket", "stream-topics",
			"get-view", "stream-views", "open-socket", "get-history", "read-chat", "get-replay-chat", "get-review",
			"list-tournaments", "get-tournament", "read-event-chat", "list-seasons", "get-season",
		},
		protocol.ScopePlay: {
			"create-game", "send-command", "rematch", "claim-seat", "seek-quick-match", "leave-quick-match", "report-player",
			"send-tournament-command", "claim-personal-link", "post-event-chat", "report-in-event-chat",
		},
		protocol.ScopeOrganise: {
			"create-tournament", "send-tournament-command", "upload-roster", "preview-roster", "export-personal-links", "post-event-chat",
			"list-entrants", "get-audit-log", "list-tournament-reports", "list-flags", "review-table",
			"get-caster-desk", "pin-table", "unpin-table", "create-caster-link", "revoke-caster-link",
			"create-season", "edit-season", "add-webhook", "list-webhooks", "test-webhook", "remove-webhook",
		},
	},
	Topics: []string{"table", "me", "bulletin", "tournament", "event-chat"},
}
