package rating

import (
	"context"
	"sync"

	"hellapagos/internal/people/account"
)

// bans knows who is off the leaderboard.
type bans struct {
	// banned is guarded by the ratings' sorting lock.
	banned map[string]bool
	// doubted holds the players whose account has changed since it was read.
	doubted sync.Map
}

func (b *bans) load(ctx context.Context, people *account.Directory) error {
	players, err := people.Select(ctx, account.Standing.IsBanned)
	b.banned = map[string]bool{}
	for _, player := range players {
		b.banned[player] = true
	}
	return err
}

func (b *bans) doubt(player string) { b.doubted.Store(player, nil) }

// recheck reads the doubted again, and says whether any of them was banned or let back.
func (b *bans) recheck(ctx context.Context, people *account.Directory) (changed bool, _ error) {
	for key := range b.doubted.Range {
		player, _ := key.(string)
		b.doubted.Delete(player)
		found, err := people.Account(ctx, player)
		if err != nil {
			b.doubt(player)
			return changed, err
		}
		if found.IsBanned() != b.banned[player] {
			b.banned[player], changed = found.IsBanned(), true
		}
	}
	return changed, nil
}
