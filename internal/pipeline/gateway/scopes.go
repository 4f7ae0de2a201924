package gateway

import (
	"context"
	"fmt"
	"slices"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/protocol"
)

// Key is the program's key that a caller has presented in place of a player's own token.
type Key struct {
	ID     string
	Scopes []protocol.Scope
}

// ErrNotForKeys refuses a key where it takes a player's own token.
var ErrNotForKeys = protocol.Because("not_for_keys").Refuse(protocol.Forbidden, "no key may do this; it takes the player's own token")

// Require refuses a key that lacks the scope. A player's own token has them all, and any key may read.
func (c Caller) Require(scope protocol.Scope) error {
	if c.Key == nil || scope == protocol.ScopeRead || slices.Contains(c.Key.Scopes, scope) {
		return nil
	}
	return protocol.Because("scope_needed", "scope", scope).Refuse(protocol.Forbidden, "this needs a key with the scope %q", scope)
}

// KeyAccess is all that keys may reach. What it leaves out is closed to them, or sees them as a stranger if it is open to all.
type KeyAccess struct {
	// Routes has the names of the routes that each scope opens. A route may stand under several.
	Routes map[protocol.Scope][]string
	// Topics are the kinds that any key follows as its player.
	Topics []string
}

// AdmitKeys is called before Serve, once every route and topic is added.
func (g *Gateway) AdmitKeys(access KeyAccess) error {
	g.scopes, g.keyTopics = map[string][]protocol.Scope{}, access.Topics
	names := map[string]bool{}
	for _, route := range g.routes {
		names[route.Name] = true
	}
	for _, scope := range protocol.Scopes {
		for _, name := range access.Routes[scope] {
			if !names[name] {
				return fmt.Errorf("the scope %s opens %s, which is no route", scope, name)
			}
			g.scopes[name] = append(g.scopes[name], scope)
		}
	}
	for _, kind := range access.Topics {
		if g.topics[kind] == nil {
			return fmt.Errorf("keys may follow %s, which is no topic", kind)
		}
	}
	return nil
}

// ScopesOf gives the scopes that open a route to a key.
func (g *Gateway) ScopesOf(route string) []protocol.Scope { return g.scopes[route] }

// withinScope gives whom a route sees for a caller, or refuses their key.
func (g *Gateway) withinScope(caller Caller, route Route) (Caller, error) {
	scopes := g.scopes[route.Name]
	switch {
	case caller.Key == nil, slices.ContainsFunc(scopes, func(scope protocol.Scope) bool { return caller.Require(scope) == nil }):
		return caller, nil
	case len(scopes) > 0:
		return Caller{}, caller.Require(scopes[0])
	case route.SignedIn:
		return Caller{}, ErrNotForKeys
	}
	return caller.asStranger(), nil
}

// topicWithinScope is withinScope for a kind of topic.
func (g *Gateway) topicWithinScope(kind string, open OpenFeed) OpenFeed {
	return func(ctx context.Context, caller Caller, key string, notify func()) (connections.Feed, error) {
		if caller.Key != nil && !slices.Contains(g.keyTopics, kind) {
			caller = caller.asStranger()
		}
		return open(ctx, caller, key, notify)
	}
}

func (c Caller) asStranger() Caller {
	return Caller{Address: c.Address, behindUnnamedProxy: c.behindUnnamedProxy}
}
