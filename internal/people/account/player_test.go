package account_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/account"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/bustest"
)

const (
	patience = 30 * time.Second
	tick     = 5 * time.Millisecond
)

var sharedKey = strings.Repeat("k", token.MinKey)

func newDirectory(t *testing.T, conn *bus.Conn) *account.Directory {
	t.Helper()
	directory, err := account.NewDirectory(conn)
	require.NoError(t, err)
	t.Cleanup(directory.Close)
	return directory
}

func newGate(t *testing.T, conn *bus.Conn) *account.Gate {
	t.Helper()
	ring, err := token.NewRing([]string{sharedKey})
	require.NoError(t, err)
	gate, err := account.NewGate(conn, ring, func(string) {})
	require.NoError(t, err)
	t.Cleanup(gate.Close)
	return gate
}

// cluster is a directory and two gateways, which have both cached one player.
type cluster struct {
	server    *apptest.Server
	directory *account.Directory
	near, far *account.Gate
	sara      account.Identity
	account   account.Account
}

func newCluster(t *testing.T) cluster {
	t.Helper()
	server := apptest.Start(t)
	c := cluster{server: server, directory: server.Players, near: newGate(t, server.Bus), far: newGate(t, server.Bus)}
	var err error
	c.sara, err = c.near.SignUp(t.Context(), "  Sara ")
	require.NoError(t, err)
	c.account, err = c.far.Admit(t.Context(), c.sara.Token)
	require.NoError(t, err)
	require.Equal(t, account.Account{ID: c.sara.ID, Name: "Sara", Salt: c.account.Salt, Created: c.account.Created}, c.account)
	require.NotEmpty(t, c.account.Salt)
	return c
}

func admission(ctx context.Context, gate *account.Gate, signed string) protocol.Code {
	_, err := gate.Admit(ctx, signed)
	return protocol.CodeOf(err)
}

func awaitAdmission(t *testing.T, gate *account.Gate, signed string, want protocol.Code) {
	t.Helper()
	require.Eventually(t, func() bool { return admission(t.Context(), gate, signed) == want }, patience, tick)
}

func TestSignOutOthersReachesEveryGateway(t *testing.T) {
	c := newCluster(t)
	code, err := c.near.OfferTransfer(t.Context(), c.account)
	require.NoError(t, err)
	kept, err := c.near.SignOutOthers(t.Context(), c.sara.Token, "")
	require.NoError(t, err)

	assert.Equal(t, protocol.Unauthenticated, admission(t.Context(), c.near, c.sara.Token))
	assert.Empty(t, admission(t.Context(), c.far, kept.Token))
	awaitAdmission(t, c.far, c.sara.Token, protocol.Unauthenticated)
	assert.Equal(t, protocol.Unauthenticated, protocol.CodeOf(c.far.Recheck(t.Context(), c.account)))
	_, err = c.far.ClaimTransfer(t.Context(), code.Code)
	assert.Equal(t, protocol.NotFound, protocol.CodeOf(err))
	_, err = c.far.SignOutOthers(t.Context(), c.sara.Token, "")
	assert.Equal(t, protocol.Unauthenticated, protocol.CodeOf(err), "a revoked token cannot take the account back")
}

func TestBanAndUnban(t *testing.T) {
	c := newCluster(t)
	c.server.Moderate(sanction.Ban, &apptest.Client{ID: c.sara.ID})
	awaitAdmission(t, c.far, c.sara.Token, protocol.Banned)
	assert.Equal(t, protocol.Banned, protocol.CodeOf(c.far.Recheck(t.Context(), c.account)))
	c.server.Moderate(sanction.Unban, &apptest.Client{ID: c.sara.ID})
	awaitAdmission(t, c.far, c.sara.Token, "")
	require.NoError(t, c.far.Recheck(t.Context(), c.account))
	assert.Equal(t, protocol.NotFound, protocol.CodeOf(c.server.Reports.Act(t.Context(), "", moderation.Action{Type: sanction.Ban, Player: "no body"})))
}

func TestAnOutageIsNotABadToken(t *testing.T) {
	conn := bustest.New(t)
	account, err := newDirectory(t, conn).Register(t.Context(), "Sara")
	require.NoError(t, err)
	gate := newGate(t, conn)
	sara, err := gate.Renew(account)
	require.NoError(t, err)

	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	assert.Equal(t, protocol.Unavailable, admission(brief, gate, sara.Token))
	stop, err := newDirectory(t, conn).Endpoints().Start(conn)
	require.NoError(t, err)
	defer stop()
	assert.Empty(t, admission(t.Context(), gate, sara.Token))
}

func TestErasureReachesEveryCacheAndUnsealsNothing(t *testing.T) {
	c := newCluster(t)
	other := newDirectory(t, c.server.Bus)
	forgotten := make(chan string, 8)
	other.OnForget(func(id string) { forgotten <- id })
	sealed, err := c.directory.Seal(t.Context(), c.sara.ID, "build, please")
	require.NoError(t, err)
	assert.NotContains(t, string(sealed), "build")
	text, err := other.Unseal(t.Context(), c.sara.ID, sealed)
	require.NoError(t, err)
	assert.Equal(t, "build, please", text)

	require.NoError(t, c.near.Erase(t.Context(), c.sara.ID))
	assert.Equal(t, protocol.Unauthenticated, admission(t.Context(), c.near, c.sara.Token))
	awaitAdmission(t, c.far, c.sara.Token, protocol.Unauthenticated)
	assert.Equal(t, c.sara.ID, <-forgotten)
	for _, directory := range []*account.Directory{c.directory, other} {
		found, err := directory.Names(t.Context(), []string{c.sara.ID})
		require.NoError(t, err)
		assert.Equal(t, map[string]string{c.sara.ID: ""}, found)
		_, err = directory.Unseal(t.Context(), c.sara.ID, sealed)
		assert.ErrorIs(t, err, account.ErrErased)
	}
}

func TestForgedAndRevokedKeysAreRefusedWithoutTheBus(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.TokenKey = []string{sharedKey} })
	gate, owner := newGate(t, server.Bus), server.SignUp("Sara")
	refusalOf := func(key string) protocol.Code {
		_, err := account.Authenticate(gate, t.Context(), key)
		return protocol.CodeOf(err)
	}
	key, id := owner.Key(protocol.ScopeRead)
	require.Empty(t, refusalOf(key.Token))
	owner.Do(http.MethodDelete, "/v1/me/keys/"+id, nil).Expect(http.StatusNoContent)
	apptest.Until(t, "the key is refused", func() bool { return refusalOf(key.Token) == protocol.Unauthenticated })

	require.NoError(t, server.Stop())
	for _, bad := range []string{key.Token, key.Token + "0", "hpk." + owner.ID + ".x"} {
		assert.Equal(t, protocol.Unauthenticated, refusalOf(bad))
	}
}
