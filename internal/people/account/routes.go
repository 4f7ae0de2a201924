package account

import (
	"context"
	"net/http"
	"strings"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

// Sign-ups are limited by address, with room for a hall of players who all sign up at once.
const (
	signUpsPerSecond   = 5
	signUpBurst        = 12_000
	transfersPerSecond = 0.1
	transferBurst      = 20
	signOutsPerSecond  = 2
	signOutBurst       = 500
	// Each erasure rewrites a block of the store on disk.
	erasuresPerSecond = 0.2
	erasureBurst      = 500
	// Each rename has every table of the player's drawn again.
	renamesPerSecond = 1.0 / 60
	renameBurst      = 10
)

// Me is who a token stands for.
type Me struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Program   bool   `json:"program,omitempty" doc:"They signed up as a bot"`
	Moderator bool   `json:"moderator,omitempty"`
	SignedIn  bool   `json:"signed_in,omitempty" doc:"They have a passkey, a provider or a recovery code"`
}

// Claim is the request of a route that uses a code up.
type Claim struct {
	Body struct {
		Code string `json:"code" maxLength:"100"`
	}
}

type signUp struct {
	Body struct {
		Name string `json:"name" required:"false" doc:"Any script, up to 100 characters"`
		Bot  bool   `json:"bot,omitempty" doc:"The player is a program. It is marked as one for good, and its games are unrated"`
	}
}

type signOut struct {
	gateway.Visit
	Key string `header:"Idempotency-Key" maxLength:"256" doc:"With the same key, the old token gets a working reply again for 10 minutes"`
}

type identityReply = gateway.Reply[Identity]

// Mount makes the gate the gateway's authenticator, and adds the routes of guests.
func (g *Gate) Mount(gw *gateway.Gateway) {
	gw.Authenticate, gw.Recheck = g.authenticate, g.recheckCaller
	g.mountKeys(gw)
	g.mountGuests(gw)
	g.mountTokens(gw)
	g.mountTransfers(gw)
	g.mountRename(gw)
	g.mountCookie(gw)
}

func (g *Gate) authenticate(ctx context.Context, token string) (_ gateway.Caller, err error) {
	var account Account
	var key *gateway.Key
	if strings.HasPrefix(token, keyPrefix) {
		account, key, err = g.admitKey(ctx, token)
	} else {
		account, err = g.Admit(ctx, token)
	}
	return gateway.Caller{ID: account.ID, Name: account.Name, Generation: account.Generation, Salt: account.Salt, Key: key}, err
}

func (g *Gate) recheckCaller(ctx context.Context, caller gateway.Caller) error {
	if caller.Key == nil {
		return g.Recheck(ctx, accountOf(caller))
	}
	_, _, err := g.keyHolder(ctx, caller.ID, func(standing Standing) int { return standing.keyByID(caller.Key.ID) })
	return err
}

// accountOf takes the generation from the caller's own token, so that a request which races a
// revocation gains nothing that outlives it.
func accountOf(caller gateway.Caller) Account {
	return Account{ID: caller.ID, Name: caller.Name, Standing: Standing{Generation: caller.Generation}}
}

func (g *Gate) mountGuests(gw *gateway.Gateway) {
	signUps := gw.NewLimiter(signUpsPerSecond, signUpBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "sign-up", Method: http.MethodPost, Path: "/v1/players", Status: http.StatusCreated, Stores: true,
		Summary: "Become a guest, and get a token",
	}, func(ctx context.Context, caller gateway.Caller, in *signUp) (*identityReply, error) {
		if err := signUps.Allow(caller.Address); err != nil {
			return nil, err
		}
		if in.Body.Bot {
			return gateway.Answer(g.SignUpProgram(ctx, in.Body.Name))
		}
		return gateway.Answer(g.SignUp(ctx, in.Body.Name))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "get-me", Method: http.MethodGet, Path: "/v1/me", SignedIn: true,
		Summary: "See who the token stands for",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[Me], error) {
		account, err := g.holder(ctx, accountOf(caller).claims())
		return gateway.Answer(Me{ID: caller.ID, Name: caller.Name, Program: protocol.IsProgram(caller.ID), Moderator: account.Moderator, SignedIn: account.SignedIn()}, err)
	})
	erasures := gw.NewLimiter(erasuresPerSecond, erasureBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "erase-me", Method: http.MethodDelete, Path: "/v1/me", SignedIn: true, EvenIfBanned: true,
		Summary: "Erase the caller's name and chat, and revoke their tokens",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*struct{}, error) {
		if err := erasures.Allow(caller.Address); err != nil {
			return nil, err
		}
		return nil, g.Erase(ctx, caller.ID)
	})
}

func (g *Gate) mountTokens(gw *gateway.Gateway) {
	signOuts := gw.NewLimiter(signOutsPerSecond, signOutBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "renew-token", Method: http.MethodPost, Path: "/v1/me/token", SignedIn: true,
		Summary: "Get a token signed with the newest key",
	}, func(_ context.Context, caller gateway.Caller, _ *struct{}) (*identityReply, error) {
		return gateway.Answer(g.Renew(accountOf(caller)))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "sign-out-others", Method: http.MethodPost, Path: "/v1/me/sign-out-others", SignedIn: true, AnyToken: true,
		Summary: "Revoke all of the caller's tokens and keys, and get a new token",
	}, func(ctx context.Context, caller gateway.Caller, in *signOut) (*identityReply, error) {
		if err := signOuts.Allow(caller.Address); err != nil {
			return nil, err
		}
		return gateway.Answer(g.SignOutOthers(ctx, in.Token(), in.Key))
	})
}

func (g *Gate) mountRename(gw *gateway.Gateway) {
	type rename struct {
		Body struct {
			Name string `json:"name" required:"false" doc:"Any script, up to 100 characters"`
		}
	}
	renames := gw.NewLimiter(renamesPerSecond, renameBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "rename-me", Method: http.MethodPatch, Path: "/v1/me", SignedIn: true,
		Summary: "Change the caller's name, in past games too",
	}, func(ctx context.Context, caller gateway.Caller, in *rename) (*gateway.Reply[Me], error) {
		if err := renames.Allow(caller.ID); err != nil {
			return nil, err
		}
		name, err := g.Rename(ctx, caller.ID, in.Body.Name)
		return gateway.Answer(Me{ID: caller.ID, Name: name}, err)
	})
}

func (g *Gate) mountTransfers(gw *gateway.Gateway) {
	offers := gw.NewLimiter(transfersPerSecond, transferBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "offer-transfer", Method: http.MethodPost, Path: "/v1/me/transfers", SignedIn: true,
		Summary: "Get a code that signs another device in, once, within 10 minutes",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[onetime.Ticket], error) {
		if err := offers.Allow(caller.ID); err != nil {
			return nil, err
		}
		return gateway.Answer(g.OfferTransfer(ctx, accountOf(caller)))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "claim-transfer", Method: http.MethodPost, Path: "/v1/transfers/claim", AnyToken: true,
		Summary: "Sign in with a transfer's code",
	}, func(ctx context.Context, _ gateway.Caller, in *Claim) (*identityReply, error) {
		return gateway.Answer(g.ClaimTransfer(ctx, in.Body.Code))
	})
}
