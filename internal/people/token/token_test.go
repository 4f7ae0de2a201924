package token_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/token"
	"hellapagos/internal/protocol"
)

var sara = token.Claims{Player: "sara", Generation: 3}

func ring(t *testing.T, keys ...string) *token.Ring {
	t.Helper()
	made, err := token.NewRing(keys)
	require.NoError(t, err)
	return made
}

func sign(t *testing.T, with *token.Ring, claims token.Claims) string {
	t.Helper()
	signed, err := with.Sign(claims)
	require.NoError(t, err)
	return signed
}

func TestFirstKeySignsAndAllVerify(t *testing.T) {
	oldKey, newKey := token.NewKey(), token.NewKey()
	before, during, after := ring(t, oldKey), ring(t, newKey, oldKey), ring(t, newKey)

	claims, err := during.Verify(sign(t, before, sara))
	require.NoError(t, err)
	claims, err = after.Verify(sign(t, during, claims))
	require.NoError(t, err)
	assert.Equal(t, sara, claims)

	_, err = after.Verify(sign(t, before, sara))
	assert.Equal(t, protocol.Unauthenticated, protocol.CodeOf(err))
}

func TestAlteredTokensAreRefused(t *testing.T) {
	keys := ring(t, token.NewKey())
	good := strings.Split(sign(t, keys, sara), ".")
	other := strings.Split(sign(t, keys, token.Claims{Player: "omid"}), ".")
	header, err := base64.RawURLEncoding.DecodeString(good[0])
	require.NoError(t, err)
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(strings.Replace(string(header), "HS256", "none", 1)))

	for name, bad := range map[string]string{
		"empty":           "",
		"not a token":     "hello",
		"another payload": good[0] + "." + other[1] + "." + good[2],
		"no signature":    good[0] + "." + good[1] + ".",
		"no algorithm":    unsigned + "." + good[1] + ".",
		"no player":       sign(t, keys, token.Claims{}),
	} {
		_, err := keys.Verify(bad)
		assert.Equal(t, protocol.Unauthenticated, protocol.CodeOf(err), name)
	}
}

func TestWeakKeysAreRefusedWithoutBeingQuoted(t *testing.T) {
	_, err := token.NewRing(nil)
	require.EqualError(t, err, "no token key is given")
	_, err = token.NewRing([]string{strings.Repeat("k", 32), strings.Repeat("k", 31)})
	require.EqualError(t, err, "token key 2 has 31 characters, and needs 32 or more")
}
