package app_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/account"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func reasonOf(reply apptest.Response) string {
	var cause protocol.Cause
	reply.Into(&cause)
	return cause.Reason
}

// signedInAs checks that a sign-in's reply holds a working token of the player's.
func signedInAs(t *testing.T, server *apptest.Server, player *apptest.Client, reply apptest.Response) {
	t.Helper()
	device := server.Spectator()
	reply.OK().Into(device)
	var me account.Me
	device.Get("/v1/me").OK().Into(&me)
	assert.Equal(t, player.ID, me.ID)
}

func recoveryCode(player *apptest.Client) string {
	var made signin.RecoveryCode
	player.Post("/v1/me/recovery-code", nil).Expect(http.StatusCreated).Into(&made)
	return made.Code
}

func recoverBy(server *apptest.Server, code string) apptest.Response {
	return server.Spectator().Post("/v1/sign-in/recovery", object{"code": code})
}

func methodsOf(player *apptest.Client) []signin.Method {
	var list signin.MethodList
	player.Get("/v1/me/sign-ins").OK().Into(&list)
	return list.Methods
}

// editStored changes every value of a bucket, which is how these tests let minutes pass.
func editStored(t *testing.T, server *apptest.Server, name string, edit func(object)) {
	t.Helper()
	bucket := vault.NewBucket(server.Bus, name)
	entries, err := bucket.Newest(t.Context(), ">", 0, 100)
	require.NoError(t, err)
	require.NotEmpty(t, entries)
	for _, entry := range entries {
		_, err := vault.Update(t.Context(), bucket, entry.Key, 0, func(value *object) error {
			edit(*value)
			return nil
		})
		require.NoError(t, err)
	}
}

func TestARecoveryCodeWorksHoweverTypedUntilItIsReplacedOrRemoved(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.RateLimit, flags.Sync = true, "always" })
	sara := server.SignUp("Sara")
	first, code := recoveryCode(sara), recoveryCode(sara)
	recoverBy(server, first).Refused(http.StatusForbidden, protocol.Forbidden)
	assert.Empty(t, filesHolding(t, server.Flags.Data, code))
	server.Restart()
	for _, typed := range []string{code, " \t" + strings.ToLower(code) + "\n", strings.ReplaceAll(code, "-", " "), "\u200f" + code} {
		signedInAs(t, server, sara, recoverBy(server, typed))
	}
	signedInAs(t, server, sara, server.Spectator().Do(http.MethodPost, "/v1/sign-in/recovery", object{"code": code}, "Authorization", "Bearer stale"))

	server.Moderate(sanction.Ban, sara)
	recoverBy(server, code).Refused(http.StatusForbidden, protocol.Banned)
	server.Moderate(sanction.Unban, sara)
	apptest.Until(t, "the ban is lifted", func() bool { return sara.Get("/v1/me").Code() == "" })

	var me account.Me
	sara.Get("/v1/me").OK().Into(&me)
	assert.True(t, me.SignedIn)
	methods := methodsOf(sara)
	require.Len(t, methods, 1)
	sara.Do(http.MethodDelete, "/v1/me/sign-ins/"+methods[0].ID, nil).Expect(http.StatusNoContent)
	recoverBy(server, code).Refused(http.StatusForbidden, protocol.Forbidden)
	kept, err := server.Players.Account(t.Context(), sara.ID)
	require.NoError(t, err)
	assert.False(t, kept.SignedIn())

	guesses := 0
	for ; recoverBy(server, "wrong").Code() == protocol.Forbidden; guesses++ {
		require.Less(t, guesses, 50)
	}
	recoverBy(server, "wrong").Refused(http.StatusTooManyRequests, protocol.RateLimited)
}

func TestALostReplyToSigningOthersOutCanBeHadAgainForTenMinutes(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	sara := server.SignUp("Sara")
	signOut := func(key string) apptest.Response {
		return sara.Do(http.MethodPost, "/v1/me/sign-out-others", nil, "Idempotency-Key", key)
	}
	first := signOut("mine").OK()
	server.Restart()
	signedInAs(t, server, sara, signOut("mine"))
	signedInAs(t, server, sara, first)
	for _, refused := range []apptest.Response{sara.Get("/v1/me"), signOut("another"), signOut(""), server.Spectator().Post("/v1/me/sign-out-others", nil)} {
		refused.Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	}
	editStored(t, server, "account", func(standing object) { standing["revoked_at"] = time.Now().Add(-10 * time.Minute) })
	signOut("mine").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
}

func TestTheCookieGivesTokensBackOnlyToOurOwnPagesAndStandsInForNone(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.AllowedOrigins = []string{"*"} })
	sara, gone, browser := server.SignUp("Sara"), server.SignUp("Omid"), server.Spectator()
	gone.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	tokens := object{"tokens": []string{sara.Token, "forged; Path=/", gone.Token}}
	set := browser.Do(http.MethodPut, "/v1/cookie", tokens, "Origin", server.URL).Expect(http.StatusNoContent)
	cookie, err := http.ParseSetCookie(set.Header.Get("Set-Cookie"))
	require.NoError(t, err)
	assert.Equal(t, []any{true, http.SameSiteStrictMode, "/v1/cookie/tokens"}, []any{cookie.HttpOnly, cookie.SameSite, cookie.Path})
	sent := cookie.Name + "=" + cookie.Value

	var remembered account.Remembered
	browser.Do(http.MethodPost, cookie.Path, nil, "Cookie", sent, "Origin", server.URL).OK().Into(&remembered)
	assert.Equal(t, account.Remembered{Players: []account.Identity{{ID: sara.ID, Name: "Sara", Token: sara.Token}}, Refused: []string{gone.Token}}, remembered)
	browser.Do(http.MethodGet, "/v1/me", nil, "Cookie", sent).Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	for _, foreign := range [][2]string{{"Origin", "https://other.example"}, {"Origin", "null"}, {"Sec-Fetch-Site", "same-site"}} {
		browser.Do(http.MethodPost, cookie.Path, nil, "Cookie", sent, foreign[0], foreign[1]).Refused(http.StatusForbidden, protocol.Forbidden)
		browser.Do(http.MethodPut, "/v1/cookie", tokens, foreign[0], foreign[1]).Refused(http.StatusForbidden, protocol.Forbidden)
	}
}

func TestErasureCoversEveryEarlierNameAndEveryWayToSignIn(t *testing.T) {
	t.Parallel()
	server, provider := startWithProvider(t)
	server.Flags.Sync = "always"
	server.Restart()
	leaver, omid := server.SignUp("Zubaida First"), server.SignUp("Omid")
	game := leaver.Create(object{"public": true})
	leaver.Send(game, sayText("hello")).OK()
	for _, name := range []string{"Zubaida Second", " Zubaida  Third "} {
		leaver.Do(http.MethodPatch, "/v1/me", object{"name": name}).OK()
	}
	leaver.Do(http.MethodPatch, "/v1/me", object{"name": " "}).Refused(http.StatusUnprocessableEntity, protocol.BadName)
	omid.Await(game, func(view protocol.View) bool { return view.Seats[0].Name == "Zubaida Third" })
	code, key := recoveryCode(leaver), newPasskey(t)
	key.add(leaver).Expect(http.StatusCreated)
	provider.visit(leaver, "/v1/me/provider", subject{id: "leaver"}).Expect(http.StatusCreated)

	var exported struct {
		Player struct {
			Name      string
			FirstName string            `json:"first_name"`
			SignIns   []json.RawMessage `json:"sign_ins"`
		}
		Games []struct{ Chat []protocol.Message }
	}
	leaver.Get("/v1/me/export").OK().Into(&exported)
	assert.Equal(t, []any{"Zubaida Third", "Zubaida First", 3}, []any{exported.Player.Name, exported.Player.FirstName, len(exported.Player.SignIns)})
	assert.Equal(t, "hello", exported.Games[0].Chat[0].Text)

	leaver.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.Empty(t, filesHolding(t, server.Flags.Data, "Zubaida"))
	for _, name := range []string{"sign-in", "sign-in-owner"} {
		left, err := vault.NewBucket(server.Bus, name).Newest(t.Context(), ">", 0, 1)
		require.NoError(t, err)
		assert.Empty(t, left, name)
	}
	assert.Equal(t, "wrong_recovery_code", reasonOf(recoverBy(server, code)))
	assert.Equal(t, "unknown_passkey", reasonOf(key.signIn(server.Spectator())))
	assert.Equal(t, "unknown_subject", reasonOf(provider.visit(server.Spectator(), "/v1/sign-in/provider", subject{id: "leaver"})))
	provider.visit(omid, "/v1/me/provider", subject{id: "leaver"}).Expect(http.StatusCreated)
}
