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
	box, err := d.box(ctx, id)
	if err != nil {
		return nil, err
	}
	return box.Seal(nil, nil, []byte(text), nil), nil
}

// Unseal reads what Seal made, or gives ErrErased.
func (d *Directory) Unseal(ctx context.Context, id string, sealed []byte) (string, error) {
	box, err := d.box(ctx, id)
	if err != nil {
		return "", err
	}
	text, err := box.Open(nil, nil, sealed, nil)
	if err != nil {
		return "", fmt.Errorf("unseal the words of %s: %w", id, err)
	}
	return string(text), nil
}

func (d *Directory) box(ctx context.Context, id string) (cipher.AEAD, error) {
	found, err := d.person(ctx, id)
	if err != nil {
		return nil, err
	}
	if found.Name == "" {
		return nil, ErrErased
	}
	block, err := aes.NewCipher(found.Key)
	if err != nil {
		return nil, fmt.Errorf("the key of %s: %w", id, err)
	}
	return cipher.NewGCMWithRandomNonce(block)
}
