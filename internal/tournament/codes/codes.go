// Package codes derives a tournament's links and codes from its key and a generation that is in the log. So
// none is stored, links can be exported at any time, and one event voids a code.
package codes

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
)

// length gives 100 bits.
const length = 20

// Key is a tournament's secret.
type Key []byte

func bucket(conn *bus.Conn) vault.Bucket { return vault.NewBucket(conn, "tournament-key") }

// nameOf is the tournament's ID alone in formats 1 and 2, whose keys have no prefix.
func nameOf(tournament, prefix string) string { return strings.TrimSuffix(tournament+"."+prefix, ".") }

// StageKey makes the key of a new tournament. prefix is that of its rules.State.CreationKey.
func StageKey(conn *bus.Conn, stage *vault.Stage, tournament, prefix string) {
	key := make([]byte, 32)
	_, _ = rand.Read(key)
	stage.Add(bucket(conn).Value(nameOf(tournament, prefix), key, 0))
}

// LoadKey reads what StageKey made.
func LoadKey(ctx context.Context, conn *bus.Conn, tournament, prefix string) (Key, error) {
	key, _, err := bucket(conn).Get(ctx, nameOf(tournament, prefix))
	return key, err
}

func (k Key) derive(purpose string, number, generation int) string {
	mac := hmac.New(sha256.New, k)
	_, _ = fmt.Fprintf(mac, "%s/%d/%d", purpose, number, generation)
	return onetime.Spell(mac.Sum(nil)[:length])
}

// Hash gives the same for the same text in one tournament, and nothing that another could match.
func (k Key) Hash(text string) string { return k.derive(text, 0, 0) }

// Link is the code of an entrant's personal link.
func (k Key) Link(entrant, generation int) string {
	return strconv.Itoa(entrant) + "-" + k.derive("link", entrant, generation)
}

// Recovery is the code that makes whoever presents it the owner.
func (k Key) Recovery(generation int) string {
	code := k.derive("recovery", 0, generation)
	return code[:5] + "-" + code[5:10] + "-" + code[10:15] + "-" + code[15:]
}

// NextID names a series' next tournament. It cannot be guessed from this one's ID.
func (k Key) NextID() string { return ids.Derive("next", hex.EncodeToString(k)) }

// GenerationOf finds which of the latest codes was typed. An old one is then refused by the log, which
// can tell a retry from a second use.
func GenerationOf(typed string, newest int, code func(generation int) string) (int, bool) {
	const remembered = 16
	for generation := newest; generation >= max(0, newest-remembered); generation-- {
		if hmac.Equal([]byte(onetime.Key(typed)), []byte(onetime.Key(code(generation)))) {
			return generation, true
		}
	}
	return 0, false
}
