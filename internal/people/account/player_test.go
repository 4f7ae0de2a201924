package account_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/embedded"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/bustest"
)

const (
	patience = 30 * time.Second
	tick     = 5 * time.Millisecond
)

var sharedKey = strings.Repeat("k", token.MinKey)

func newDirectory(t *testing.T, server *embedded.Server) *account.Directory {
	t.Helper()
	directory, err := account.NewDirectory(bustest.Connect(t, server), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(directory.Close)
	return directory
}

func serve(t *testing.T, directory *account.Directory, erasure ...account.ErasureStep) {
	t.Helper()
	var serving sync.WaitGroup
	serving.Go(func() { assert.NoError(t, directory.Serve(t.Context(), erasure...)) })
	t.Cleanup(serving.Wait)
}

func newGate(t *testing.T, server *embedded.Server) *account.Gate {
	t.Helper()
	ring, err := token.NewRing([]string{sharedKey})
	require.NoError(t, err)
	gate, err := account.NewGate(bustest.Connect(t, server), ring, func(string) {})
	require.NoError(t, err)
	t.Cleanup(gate.Close)
	return gate
}

// cluster is a directory and two gateways, which have both cached one player.
type cluster struct {
	server    *embedded.Server
	directory *account.Directory
	near, far *account.Gate
	sara      account.Identity
	account   account.Account
}

func newCluster(t *testing.T) cluster {
	t.Helper()
	server := bustest.Server(t)
	c := cluster{server: server, directory: newDirectory(t, server), near: newGate(t, server), far: newGate(t, server)}
	serve(t, c.directory)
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
	require.NoError(t, c.directory.Ban(t.Context(), c.sara.ID, time.Time{}, ""))
	awaitAdmission(t, c.far, c.sara.Token, protocol.Banned)
	assert.Equal(t, protocol.Banned, protocol.CodeOf(c.far.Recheck(t.Context(), c.account)))
	require.NoError(t, c.directory.Unban(t.Context(), c.sara.ID))
	awaitAdmission(t, c.far, c.sara.Token, "")
	require.NoError(t, c.far.Recheck(t.Context(), c.account))
	assert.Equal(t, protocol.NotFound, protocol.CodeOf(c.directory.Ban(t.Context(), "no body", time.Time{}, "")))
}

func TestAnOutageIsNotABadToken(t *testing.T) {
	server := bustest.Server(t)
	account, err := newDirectory(t, server).Register(t.Context(), "Sara")
	require.NoError(t, err)
	gate := newGate(t, server)
	sara, err := gate.Renew(account)
	require.NoError(t, err)

	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	assert.Equal(t, protocol.Unavailable, admission(brief, gate, sara.Token))
	serve(t, newDirectory(t, server))
	assert.Empty(t, admission(t.Context(), gate, sara.Token))
}

func TestErasureReachesEveryCacheAndUnsealsNothing(t *testing.T) {
	c := newCluster(t)
	other := newDirectory(t, c.server)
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

func TestAnErasureThatWasCutShortIsFinishedByTheNextProcess(t *testing.T) {
	server := bustest.Server(t)
	dying, operator := newDirectory(t, server), bustest.Connect(t, server)
	alive, die := context.WithCancel(t.Context())
	died := make(chan error)
	go func() {
		died <- dying.Serve(alive, func(context.Context, string) error { return errors.New("the process died") })
	}()
	sara, err := dying.Register(t.Context(), "Sara")
	require.NoError(t, err)
	require.Equal(t, protocol.Unavailable, protocol.CodeOf(account.Erase(t.Context(), operator, sara.ID)))
	die()
	require.NoError(t, <-died)

	erased := make(chan string, 8)
	serve(t, newDirectory(t, server), func(_ context.Context, id string) error {
		erased <- id
		return nil
	})
	assert.Equal(t, sara.ID, <-erased)
	require.Eventually(t, func() bool {
		return protocol.CodeOf(account.Erase(t.Context(), operator, sara.ID)) == protocol.NotFound
	}, patience, tick, "nothing is left to finish")
}
