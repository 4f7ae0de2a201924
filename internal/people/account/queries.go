package account

import (
	"context"
	"time"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const (
	// transferLifetime is how long a code carries an identity to another device.
	transferLifetime = 10 * time.Minute
	settleTimeout    = 20 * time.Second
)

// transfer is what a transfer's code stands for.
type transfer struct {
	Player     string `json:"player"`
	Generation int    `json:"generation"`
}

var (
	registerQuery = rpc.Write[string, Account]{Name: "player-register"}
	programQuery  = rpc.Write[string, Account]{Name: "player-register-program"}
	accountQuery  = rpc.Read[string, Account]{Name: "player-account"}
	revokeQuery   = rpc.Write[revocation, Account]{Name: "player-revoke"}
	renameQuery   = rpc.Write[renaming, struct{}]{Name: "player-rename"}
	transferQuery = rpc.Write[token.Claims, onetime.Ticket]{Name: "player-transfer"}
	claimQuery    = rpc.Write[string, Account]{Name: "player-claim"}
	eraseQuery    = rpc.Write[string, struct{}]{Name: "player-erase"}
)

// Endpoints are the requests that the directory answers.
func (d *Directory) Endpoints() rpc.Service {
	return rpc.Service{
		registerQuery.By(d.Register), programQuery.By(d.registerProgram), accountQuery.By(d.Account), revokeQuery.By(d.revoke),
		transferQuery.By(d.offerTransfer), claimQuery.By(d.claimTransfer), renameQuery.By(d.rename),
		addKeyQuery.By(d.addKey), revokeKeyQuery.By(d.revokeKey), keysQuery.By(d.Keys),
		eraseQuery.By(func(ctx context.Context, id string) (struct{}, error) { return struct{}{}, d.Erase(ctx, id) }),
	}
}

func (d *Directory) transfers() onetime.Store[transfer] {
	return onetime.Store[transfer]{Bucket: vault.NewBucket(d.conn, "transfer"), Lifetime: transferLifetime}
}

func (d *Directory) offerTransfer(ctx context.Context, claims token.Claims) (onetime.Ticket, error) {
	return d.transfers().Issue(ctx, transfer(claims))
}

func (d *Directory) claimTransfer(ctx context.Context, code string) (Account, error) {
	// The new device has no identity yet, so each request is a claimant of its own.
	offered, err := d.transfers().Claim(ctx, code, rpc.RequestID(ctx))
	if err != nil {
		return Account{}, err
	}
	account, err := d.Account(ctx, offered.Player)
	if err == nil && account.claims() != token.Claims(offered) {
		return Account{}, protocol.Refuse(protocol.NotFound, "the device that made the code was signed out")
	}
	return account, err
}
