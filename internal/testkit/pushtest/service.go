// Package pushtest is a push service and its browsers, on loopback. It verifies (RFC 8292) and decrypts (RFC 8291)
// with the standard library alone, and so shares no code with the sender.
package pushtest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

var base64URL = base64.RawURLEncoding

// Service takes pushes from one site.
type Service struct {
	*httptest.Server
	siteKey string

	mu       sync.Mutex
	browsers []*Browser
	accepted int
}

// Browser is one subscription.
type Browser struct {
	service  *Service
	Endpoint string
	key      *ecdh.PrivateKey
	auth     []byte

	// The service's lock guards these.
	refusals []int
	received []sealedPush
}

type sealedPush struct {
	header http.Header
	body   []byte
}

// Push is what a browser was sent.
type Push struct {
	Type, URL, Name string
	Round           int
	Deadline        time.Time
	TTL             time.Duration `json:"-"`
	Topic           string        `json:"-"`
	Payload         string        `json:"-"`
}

// Start listens until Close. siteKey is the site's public VAPID key.
func Start(siteKey string) *Service {
	s := &Service{siteKey: siteKey}
	s.Server = httptest.NewServer(http.HandlerFunc(s.receive))
	return s
}

// NewBrowser subscribes one.
func (s *Service) NewBrowser() *Browser {
	key, _ := ecdh.P256().GenerateKey(rand.Reader)
	s.mu.Lock()
	defer s.mu.Unlock()
	b := &Browser{service: s, Endpoint: fmt.Sprint(s.URL, "/push/", len(s.browsers)), key: key, auth: []byte(rand.Text()[:16])}
	s.browsers = append(s.browsers, b)
	return b
}

// Subscription is the browser's PushSubscription.
func (b *Browser) Subscription() map[string]any {
	keys := map[string]string{"p256dh": base64URL.EncodeToString(b.key.PublicKey().Bytes()), "auth": base64URL.EncodeToString(b.auth)}
	return map[string]any{"endpoint": b.Endpoint, "expirationTime": nil, "keys": keys}
}

// Refuse has the next pushes to the browser answered with these statuses.
func (b *Browser) Refuse(statuses ...int) {
	b.service.mu.Lock()
	defer b.service.mu.Unlock()
	b.refusals = statuses
}

// receive only stores, so that a benchmark's server has the processors to itself. Pushes verifies.
func (s *Service) receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	number, unknown := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/push/"))
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil || unknown != nil || number >= len(s.browsers) {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	b := s.browsers[number]
	if len(b.refusals) > 0 {
		w.WriteHeader(b.refusals[0])
		b.refusals = b.refusals[1:]
		return
	}
	b.received = append(b.received, sealedPush{r.Header, body})
	s.accepted++
	w.WriteHeader(http.StatusCreated)
}

// Accepted counts the pushes to all browsers.
func (s *Service) Accepted() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.accepted
}

// Pushes verifies and decrypts all that the browser was sent, oldest first.
func (b *Browser) Pushes() (pushes []Push, _ error) {
	b.service.mu.Lock()
	received := slices.Clone(b.received)
	b.service.mu.Unlock()
	for _, sealed := range received {
		seconds, noTTL := strconv.Atoi(sealed.header.Get("TTL"))
		payload, err := b.decrypt(sealed)
		push := Push{TTL: time.Duration(seconds) * time.Second, Topic: sealed.header.Get("Topic"), Payload: string(payload)}
		if err := errors.Join(noTTL, err, b.service.verify(sealed.header.Get("Authorization")), json.Unmarshal(payload, &push)); err != nil {
			return nil, err
		}
		pushes = append(pushes, push)
	}
	return pushes, nil
}

func (s *Service) verify(authorization string) error {
	token, isOurs := strings.CutSuffix(strings.TrimPrefix(authorization, "vapid t="), ", k="+s.siteKey)
	parts := strings.Split(token, ".")
	if !isOurs || len(parts) != 3 {
		return errors.New("the push bears no VAPID token of the site's")
	}
	point, _ := base64URL.DecodeString(s.siteKey)
	key, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	signature, _ := base64URL.DecodeString(parts[2])
	digest := sha256.Sum256([]byte(parts[0] + "." + parts[1]))
	if err != nil || len(signature) != 64 || !ecdsa.Verify(key, digest[:], new(big.Int).SetBytes(signature[:32]), new(big.Int).SetBytes(signature[32:])) {
		return errors.New("the VAPID signature is wrong")
	}
	var claims struct {
		Aud, Sub string
		Exp      int64
	}
	encoded, _ := base64URL.DecodeString(parts[1])
	err = json.Unmarshal(encoded, &claims)
	if left := time.Until(time.Unix(claims.Exp, 0)); err != nil || claims.Aud != s.URL || left <= 0 || left > 24*time.Hour || !strings.HasPrefix(claims.Sub, "https://") {
		return fmt.Errorf("the VAPID claims are wrong: %s", encoded)
	}
	return nil
}

func (b *Browser) decrypt(sealed sealedPush) ([]byte, error) {
	// The header is a salt, the size of a record, and the sender's key after its length.
	const saltEnd, keyStart, keyEnd = 16, 21, 21 + 65
	if sealed.header.Get("Content-Encoding") != "aes128gcm" || len(sealed.body) < keyEnd {
		return nil, errors.New("the push is not in aes128gcm")
	}
	salt, senderPoint := sealed.body[:saltEnd], sealed.body[keyStart:keyEnd]
	sender, err := ecdh.P256().NewPublicKey(senderPoint)
	if err != nil {
		return nil, err
	}
	shared, _ := b.key.ECDH(sender)
	secret, _ := hkdf.Key(sha256.New, shared, b.auth, "WebPush: info\x00"+string(b.key.PublicKey().Bytes())+string(senderPoint), 32)
	key, _ := hkdf.Key(sha256.New, secret, salt, "Content-Encoding: aes128gcm\x00", 16)
	nonce, _ := hkdf.Key(sha256.New, secret, salt, "Content-Encoding: nonce\x00", 12)
	block, _ := aes.NewCipher(key)
	box, _ := cipher.NewGCM(block)
	padded, err := box.Open(nil, nonce, sealed.body[keyEnd:], nil)
	payload, isLast := bytes.CutSuffix(bytes.TrimRight(padded, "\x00"), []byte{2})
	if err != nil || !isLast {
		return nil, errors.New("the push cannot be decrypted")
	}
	return payload, nil
}
