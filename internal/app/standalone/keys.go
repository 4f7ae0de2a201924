package standalone

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"hellapagos/internal/people/token"
)

const (
	// TokenKeyFile is where a data folder holds the keys that serve uses when it is given none.
	TokenKeyFile = "token-key"
	// keySumsFile has a hash of each key of the last start, by which a damaged key is told from a rotation.
	keySumsFile = "token-key.sum"
)

func splitKeys(stored []byte) []string {
	return strings.Fields(strings.ReplaceAll(string(stored), ",", " "))
}

func keySums(keys []string) (sums []string) {
	for _, key := range keys {
		sums = append(sums, fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
	}
	return sums
}

// CheckTokenKeys fails if a data folder holds none of the keys that it last served with.
func CheckTokenKeys(data string) error {
	path := filepath.Join(data, TokenKeyFile)
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	known, _ := os.ReadFile(filepath.Join(data, keySumsFile))
	isKnown := func(sum string) bool { return slices.Contains(strings.Fields(string(known)), sum) }
	if len(known) == 0 || slices.ContainsFunc(keySums(splitKeys(stored)), isKnown) {
		return nil
	}
	return fmt.Errorf("%s is missing or holds none of the keys of the last start, which would sign every player out: "+
		"put it back from a backup, or run hellapagos serve --accept-loss once", path)
}

// WriteTokenKeys replaces a data folder's keys, which are split by commas or lines.
func WriteTokenKeys(data, keys string) error {
	if err := atomic.WriteFile(filepath.Join(data, TokenKeyFile), strings.NewReader(keys)); err != nil {
		return err
	}
	return noteKeys(data, splitKeys([]byte(keys)))
}

// noteKeys writes only on a change, so that a server starts on a full disk.
func noteKeys(data string, keys []string) error {
	path, sums := filepath.Join(data, keySumsFile), strings.Join(keySums(keys), "\n")+"\n"
	if known, _ := os.ReadFile(path); string(known) == sums {
		return nil
	}
	return atomic.WriteFile(path, strings.NewReader(sums))
}

// storedKeys reads the keys, and makes one at first start.
func storedKeys(data string, acceptLoss bool) ([]string, error) {
	if err := CheckTokenKeys(data); err != nil && !acceptLoss {
		return nil, err
	}
	path := filepath.Join(data, TokenKeyFile)
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		stored = []byte(token.NewKey() + "\n")
		err = atomic.WriteFile(path, strings.NewReader(string(stored)))
	}
	keys := splitKeys(stored)
	if err == nil {
		_, err = token.NewRing(keys)
	}
	if err != nil {
		return nil, fmt.Errorf("the token key in %s: %w", path, err)
	}
	return keys, noteKeys(data, keys)
}
