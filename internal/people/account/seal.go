package account

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
)

const keyBytes = 32

// ErrErased says that a player's key is gone, and with it all that they wrote.
var ErrErased = errors.New("the player was erased")

// Seal encrypts a player's words with their own key. A stream leaves expired and purged messages
// in its files, and shreds one only by rewriting its whole block. So erasure shreds just the key.
func (d *Directory) Seal(ctx context.Context, id, text string) ([]byte, error) {
	found, err := d.person(ctx, id)
	if err != nil {
		return nil, err
	}
	box, err := found.box()
	if err != nil {
		return nil, err
	}
	return box.Seal(nil, nil, []byte(text), nil), nil
}

// Unseal reads what Seal made, or gives ErrErased.
func (d *Directory) Unseal(ctx context.Context, id string, sealed []byte) (string, error) {
	found, err := d.person(ctx, id)
	if err != nil {
		return "", err
	}
	text, err := found.unseal(sealed)
	if err != nil {
		return "", fmt.Errorf("unseal the words of %s: %w", id, err)
	}
	return text, nil
}

func (p person) unseal(sealed []byte) (string, error) {
	box, err := p.box()
	if err != nil {
		return "", err
	}
	text, err := box.Open(nil, nil, sealed, nil)
	return string(text), err
}

func (p person) box() (cipher.AEAD, error) {
	if p.Name == "" {
		return nil, ErrErased
	}
	block, err := aes.NewCipher(p.Key)
	if err != nil {
		return nil, fmt.Errorf("a player's key: %w", err)
	}
	return cipher.NewGCMWithRandomNonce(block)
}
