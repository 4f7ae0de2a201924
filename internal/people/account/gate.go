package account

import (
	"context"

	"hellapagos/internal/people/names"
	"hellapagos/internal/people/onetime"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/rpc"
)

// Gate is a gateway's side of the players: it holds the token keys, and asks a Directory for the rest.
type Gate struct {
	conn  *bus.Conn
	ring  *token.Ring
	cache *playerCache[Account]
	// refused has the tokens of keys that were just found to be revoked.
	refused *cache.Cache[string, struct{}]
	changed func(player string)
	stop    func()
}

// Identity is a player with a fresh token.
type Identity struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Token string `json:"token"`
}

// NewGate listens for bans, revocations and erasures until Close. It calls changed when a
// player's tokens may have stopped working, or their name may be gone.
func NewGate(conn *bus.Conn, ring *token.Ring, changed func(player string)) (*Gate, error) {
	g := &Gate{conn: conn, ring: ring, cache: newCache[Account](conn), changed: changed}
	g.refused = cache.New[string, struct{}](cache.Options{Size: refusedKeys, Lifetime: refusedFor})
	var err error
	g.stop, err = changes.Subscribe(conn, bus.EveryKey, func(news change) { g.drop(news.Player) })
	return g, err
}

func (g *Gate) drop(id string) {
	g.cache.drop(id)
	g.changed(id)
}

// Close stops listening.
func (g *Gate) Close() { g.stop() }

// Identify gives a token's account, banned or not. Only a token that is known to be bad is refused
// as Unauthenticated: a client throws such a token away, and an outage must not cause that.
func (g *Gate) Identify(ctx context.Context, signed string) (Account, error) {
	claims, err := g.ring.Verify(signed)
	if err != nil {
		return Account{}, err
	}
	return g.holder(ctx, claims)
}

// holder gives the account of a token whose signature has been checked.
func (g *Gate) holder(ctx context.Context, claims token.Claims) (_ Account, err error) {
	account, ok := g.cache.get(claims.Player)
	// A token from another gateway may be newer than what this one has heard.
	if !ok || account.ID != "" && account.Generation < claims.Generation {
		if account, err = g.ask(ctx, claims.Player); err != nil {
			return Account{}, err
		}
	}
	if account.Erased {
		return Account{}, errErased
	}
	if account.claims() != claims {
		return Account{}, errRevoked
	}
	return account, nil
}

// Admit is an Identify that also gives the refusal Banned for a banned player.
func (g *Gate) Admit(ctx context.Context, signed string) (Account, error) {
	return unlessBanned(g.Identify(ctx, signed))
}

// Recheck refuses an account as Admit would now refuse the token that gave it, for far less work.
func (g *Gate) Recheck(ctx context.Context, admitted Account) error {
	_, err := unlessBanned(g.holder(ctx, admitted.claims()))
	return err
}

func unlessBanned(account Account, err error) (Account, error) {
	if err == nil && account.IsBanned() {
		return account, account.BanRefusal()
	}
	return account, err
}

func (g *Gate) ask(ctx context.Context, id string) (Account, error) {
	return g.cache.load(ctx, id, func(ctx context.Context) (Account, error) { return accountQuery.Ask(ctx, g.conn, id) })
}

// SignUp makes a guest.
func (g *Gate) SignUp(ctx context.Context, rawName string) (Identity, error) {
	return g.signUp(ctx, registerQuery, rawName)
}

// SignUpProgram makes a guest who is marked as a bot.
func (g *Gate) SignUpProgram(ctx context.Context, rawName string) (Identity, error) {
	return g.signUp(ctx, programQuery, rawName)
}

func (g *Gate) signUp(ctx context.Context, register rpc.Write[string, Account], rawName string) (Identity, error) {
	name, err := names.Clean(rawName)
	if err != nil {
		return Identity{}, err
	}
	account, err := register.Ask(ctx, g.conn, name)
	if err != nil {
		return Identity{}, err
	}
	// Nobody else knows the ID yet, so nothing can have changed.
	_, _ = g.cache.load(ctx, account.ID, func(context.Context) (Account, error) { return account, nil })
	return g.Renew(account)
}

// Renew signs a token with the newest key.
func (g *Gate) Renew(account Account) (Identity, error) {
	signed, err := g.ring.Sign(account.claims())
	return Identity{ID: account.ID, Name: account.Name, Token: signed}, err
}

// OfferTransfer makes a code that signs another device in.
func (g *Gate) OfferTransfer(ctx context.Context, account Account) (onetime.Ticket, error) {
	return transferQuery.Ask(ctx, g.conn, account.claims())
}

// ClaimTransfer uses such a code up.
func (g *Gate) ClaimTransfer(ctx context.Context, code string) (Identity, error) {
	account, err := claimQuery.Ask(ctx, g.conn, code)
	if err != nil {
		return Identity{}, err
	}
	return g.Renew(account)
}

// Erase has a Directory erase the player. This gateway does not wait for the broadcast to forget them.
func (g *Gate) Erase(ctx context.Context, id string) error {
	defer g.drop(id)
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	_, err := eraseQuery.Ask(ctx, g.conn, id)
	return err
}

// CanPlay says false for a player who is erased or banned. A gateway may ask it.
func CanPlay(ctx context.Context, conn *bus.Conn, id string) (bool, error) {
	found, err := accountQuery.Ask(ctx, conn, id)
	return found.ID != "" && !found.IsBanned(), err
}
