package standalone

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"hellapagos/internal/pipeline/embedded"
)

// ErrDamaged is the failure of a check.
var ErrDamaged = errors.New(`the stored data is damaged; see "Damage" in docs/operators/storage.md`)

// CheckFiles finds what a running NATS has not noticed, or has dropped already.
func CheckFiles(ctx context.Context, data string) (faults []string, err error) {
	found, err := embedded.InspectRunning(ctx, data)
	for _, damage := range found {
		faults = append(faults, damage.String())
	}
	if changed := CheckTokenKeys(data); changed != nil {
		faults = append(faults, changed.Error())
	}
	return faults, err
}

// KeysForBackup gives a data folder's token keys, if it has any. It fails if the folder is too damaged to back up.
func KeysForBackup(ctx context.Context, data string) (string, error) {
	faults, err := CheckFiles(ctx, data)
	if err != nil {
		return "", err
	}
	if len(faults) > 0 {
		return "", fmt.Errorf("%w: %s", ErrDamaged, strings.Join(faults, "; "))
	}
	keys, err := os.ReadFile(filepath.Join(data, TokenKeyFile))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(keys), err
}
