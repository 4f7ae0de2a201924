package app_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/go-webauthn/webauthn/protocol/webauthncbor"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

// passkey is an authenticator with one Ed25519 key. Unlike a browser's, it can be made to misbehave.
type passkey struct {
	t            *testing.T
	key          ed25519.PrivateKey
	id           []byte
	player       string
	origin, host string
	counter      uint32
	// flags are set in each answer, beside those that a ceremony needs.
	flags byte
}

func newPasskey(t *testing.T) *passkey {
	_, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	return &passkey{t: t, key: key, id: []byte(rand.Text()), origin: siteOrigin, host: "play.example"}
}

var base64URL = base64.RawURLEncoding.EncodeToString

// begin gives the ceremony, the client's data and the authenticator's data.
func (p *passkey) begin(browser *apptest.Client, route, kind string, flags byte) (ceremony string, client, authenticator []byte) {
	var prompt struct {
		Ceremony string
		Options  struct{ Challenge string }
	}
	browser.Post(route+"/begin", nil).OK().Into(&prompt)
	client, _ = json.Marshal(object{"type": kind, "challenge": prompt.Options.Challenge, "origin": p.origin})
	host := sha256.Sum256([]byte(p.host))
	p.counter++
	return prompt.Ceremony, client, binary.BigEndian.AppendUint32(append(host[:], flags|p.flags), p.counter)
}

func (p *passkey) body(ceremony string, response object) object {
	return object{"ceremony": ceremony, "credential": object{"id": base64URL(p.id), "rawId": base64URL(p.id), "type": "public-key", "response": response}}
}

const userPresent, hasCredential = 0x01, 0x40

func (p *passkey) add(player *apptest.Client) apptest.Response {
	p.player = player.ID
	ceremony, client, data := p.begin(player, "/v1/me/passkeys", "webauthn.create", userPresent|hasCredential)
	public, err := webauthncbor.Marshal(map[int]any{1: 1, 3: -8, -1: 6, -2: []byte(p.key[ed25519.SeedSize:])})
	require.NoError(p.t, err)
	data = slices.Concat(data, make([]byte, 16), []byte{0, byte(len(p.id))}, p.id, public)
	attestation, err := webauthncbor.Marshal(object{"fmt": "none", "attStmt": object{}, "authData": data})
	require.NoError(p.t, err)
	return player.Post("/v1/me/passkeys", p.body(ceremony, object{"clientDataJSON": base64URL(client), "attestationObject": base64URL(attestation)}))
}

func (p *passkey) answer(browser *apptest.Client) object {
	ceremony, client, data := p.begin(browser, "/v1/sign-in/passkey", "webauthn.get", userPresent)
	hash := sha256.Sum256(client)
	return p.body(ceremony, object{
		"clientDataJSON": base64URL(client), "authenticatorData": base64URL(data), "userHandle": base64URL([]byte(p.player)),
		"signature": base64URL(ed25519.Sign(p.key, slices.Concat(data, hash[:]))),
	})
}

func (p *passkey) signIn(browser *apptest.Client) apptest.Response {
	return browser.Post("/v1/sign-in/passkey", p.answer(browser))
}

func TestAPasskeysSignInIsRefusedIfReplayedExpiredOrMeantForAnother(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.PublicURL = siteOrigin })
	sara, omid, stranger, key := server.SignUp("Sara"), server.SignUp("Omid"), server.Spectator(), newPasskey(t)
	key.add(sara).Expect(http.StatusCreated)
	used := key.answer(stranger)
	signedInAs(t, server, sara, stranger.Post("/v1/sign-in/passkey", used))
	assert.Equal(t, "sign_in_expired", reasonOf(stranger.Post("/v1/sign-in/passkey", used)), "replayed")

	for name, spoil := range map[string]func(*passkey){
		"another origin":   func(p *passkey) { p.origin = "https://other.example" },
		"another host":     func(p *passkey) { p.host = "other.example" },
		"another key":      func(p *passkey) { p.key = newPasskey(t).key },
		"another player":   func(p *passkey) { p.player = omid.ID },
		"an older counter": func(p *passkey) { p.counter-- },
	} {
		spoiled := *key
		spoil(&spoiled)
		assert.Equal(t, "passkey_refused", reasonOf(spoiled.signIn(stranger).Expect(http.StatusForbidden)), name)
	}
	copied := *key
	assert.Equal(t, "sign_in_taken", reasonOf(copied.add(omid)))
	signedInAs(t, server, sara, key.signIn(stranger))

	late := key.answer(stranger)
	editStored(t, server, "ceremony", func(ticket object) { ticket["expires_at"] = time.Now() })
	assert.Equal(t, "sign_in_expired", reasonOf(stranger.Post("/v1/sign-in/passkey", late)))
	stranger.Post("/v1/sign-in/provider/begin", nil).Refused(http.StatusNotFound, protocol.NotFound)

	server.Moderate(sanction.Ban, sara)
	key.signIn(stranger).Refused(http.StatusForbidden, protocol.Banned)
}

func TestAPasskeySignsInWhetherOrNotItIsSynced(t *testing.T) {
	t.Parallel()
	const verified, synced = 0x04, 0x1C
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.PublicURL = siteOrigin })
	sara, key := server.SignUp("Sara"), newPasskey(t)
	key.flags = verified
	added := key.add(sara).Expect(http.StatusCreated)
	assert.NotEmpty(t, added.Header.Get("Strict-Transport-Security"), "the public URL is https")
	for _, key.flags = range []byte{synced, synced, verified} {
		signedInAs(t, server, sara, key.signIn(server.Spectator()))
	}
}
