package https

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/caddyserver/certmagic"
)

const (
	// renewalInfoLock begins the name of the lock that certmagic takes to ask when a certificate should be renewed.
	renewalInfoLock     = "ari_"
	renewalInfoInterval = time.Hour
)

// pacedStorage holds back certmagic's requests for renewal information. After a failed one, such as a 429,
// it would ask again at each check for expiry. It has no setting for that, but skips a request whose lock is taken.
type pacedStorage struct {
	*certmagic.FileStorage
	askedAt sync.Map
}

// TryLock implements certmagic.TryLocker.
func (s *pacedStorage) TryLock(ctx context.Context, name string) (bool, error) {
	if strings.HasPrefix(name, renewalInfoLock) {
		if last, asked := s.askedAt.Load(name); asked && time.Since(last.(time.Time)) < renewalInfoInterval {
			return false, nil
		}
		s.askedAt.Store(name, time.Now())
	}
	return s.FileStorage.TryLock(ctx, name)
}
