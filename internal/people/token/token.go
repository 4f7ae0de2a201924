// Package token signs and checks the bearer tokens that are a guest's only credential.
package token

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/golang-jwt/jwt/v5"

	"hellapagos/internal/protocol"
)

// MinKey is the fewest characters that a key may have.
const MinKey = 32

// Claims are what a token says. It has no expiry, since a guest has no other way to sign in.
type Claims struct {
	Player string
	// Generation must equal the player's own. Raising that revokes every earlier token.
	Generation int
}

type payload struct {
	jwt.RegisteredClaims
	Generation int `json:"gen"`
}

// Ring signs with its first key and verifies with all of them.
type Ring struct {
	signer string
	keys   map[string][]byte
	parser *jwt.Parser
}

// NewKey makes a random key.
func NewKey() string { return rand.Text() + rand.Text() }

// NewRing checks the keys. Its errors never quote one.
func NewRing(keys []string) (*Ring, error) {
	if len(keys) == 0 {
		return nil, errors.New("no token key is given")
	}
	ring := &Ring{
		signer: keyID(keys[0]),
		keys:   make(map[string][]byte, len(keys)),
		parser: jwt.NewParser(jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithStrictDecoding()),
	}
	for i, key := range keys {
		if length := utf8.RuneCountInString(key); length < MinKey {
			return nil, fmt.Errorf("token key %d has %d characters, and needs %d or more", i+1, length, MinKey)
		}
		ring.keys[keyID(key)] = []byte(key)
	}
	return ring, nil
}

// keyID names a key whatever its place in the ring.
func keyID(key string) string {
	sum := sha256.Sum256([]byte("hellapagos key id\n" + key))
	return hex.EncodeToString(sum[:6])
}

// Sign makes a token with the first key.
func (r *Ring) Sign(claims Claims) (string, error) {
	unsigned := jwt.NewWithClaims(jwt.SigningMethodHS256, payload{jwt.RegisteredClaims{Subject: claims.Player}, claims.Generation})
	unsigned.Header["kid"] = r.signer
	signed, err := unsigned.SignedString(r.keys[r.signer])
	if err != nil {
		return "", fmt.Errorf("sign a token: %w", err)
	}
	return signed, nil
}

// Verify reads a token that any key of the ring signed, or refuses with protocol.Unauthenticated.
func (r *Ring) Verify(signed string) (Claims, error) {
	var read payload
	if _, err := r.parser.ParseWithClaims(signed, &read, r.keyOf); err != nil || read.Subject == "" {
		return Claims{}, protocol.Refuse(protocol.Unauthenticated, "the token is not signed by a key of this service")
	}
	return Claims{Player: read.Subject, Generation: read.Generation}, nil
}

func (r *Ring) keyOf(parsed *jwt.Token) (any, error) {
	id, _ := parsed.Header["kid"].(string)
	if key, ok := r.keys[id]; ok {
		return key, nil
	}
	return nil, jwt.ErrTokenUnverifiable
}

// SignText appends a dot and a signature by the first key.
func (r *Ring) SignText(text string) string { return text + "." + signatureOf(text, r.keys[r.signer]) }

// HasSigned says whether SignText made this, with any key of the ring.
func (r *Ring) HasSigned(signed string) bool {
	dot := strings.LastIndex(signed, ".")
	for _, key := range r.keys {
		if dot >= 0 && hmac.Equal([]byte(signed[dot+1:]), []byte(signatureOf(signed[:dot], key))) {
			return true
		}
	}
	return false
}

func signatureOf(text string, key []byte) string {
	mac := hmac.New(sha256.New, key)
	// The first line keeps it from passing for a token's signature.
	_, _ = mac.Write([]byte("hellapagos text\n" + text))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
