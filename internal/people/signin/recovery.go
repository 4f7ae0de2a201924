package signin

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

const (
	// codeLength gives 100 bits, too many to find from a stored hash.
	codeLength = 20
	codeGroup  = 4
	// Guesses are limited by address.
	guessesPerSecond = 0.2
	guessBurst       = 30
)

// RecoveryCode is shown once.
type RecoveryCode struct {
	Code string `json:"code"`
}

var errWrongCode = protocol.Because("wrong_recovery_code").Refuse(protocol.Forbidden, "this recovery code is wrong, or has been replaced")

func newCode() string {
	random := make([]byte, codeLength)
	_, _ = rand.Read(random)
	var groups []string
	for group := range slices.Chunk(random, codeGroup) {
		groups = append(groups, onetime.Spell(group))
	}
	return strings.Join(groups, "-")
}

func (r *routes) mountRecovery() {
	gateway.Handle(r.gateway, gateway.Route{
		Name: "make-recovery-code", Method: http.MethodPost, Path: "/v1/me/recovery-code", Status: http.StatusCreated, SignedIn: true,
		Summary: "Get a recovery code, which replaces the last one and is shown only once",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[RecoveryCode], error) {
		code := newCode()
		_, err := r.add(ctx, proof{Player: caller.ID, Kind: Recovery, Digest: onetime.Key(code)})
		return gateway.Answer(RecoveryCode{code}, err)
	})
	guesses := r.gateway.NewLimiter(guessesPerSecond, guessBurst)
	gateway.Handle(r.gateway, gateway.Route{
		Name: "sign-in-by-recovery-code", Method: http.MethodPost, Path: "/v1/sign-in/recovery", AnyToken: true,
		Summary: "Sign in with a recovery code",
	}, func(ctx context.Context, caller gateway.Caller, in *account.Claim) (*identityReply, error) {
		if err := guesses.Allow(caller.Address); err != nil {
			return nil, err
		}
		found, err := r.holderOf(ctx, proof{Kind: Recovery, Digest: onetime.Key(in.Body.Code)}, errWrongCode)
		if err != nil {
			return nil, err
		}
		return r.admit(found.Account)
	})
}
