package account

import "context"

// ChangedSince lists the players who were renamed, hidden, banned, let back or erased after a revision, among
// others, and gives the revision to ask with next. Unlike OnForget it misses none, so it serves a cache on disk.
func (d *Directory) ChangedSince(ctx context.Context, revision uint64) (players []string, reached uint64, _ error) {
	reached = revision
	err := d.accounts.Each(ctx, ">", revision, func(id string, _ []byte, at uint64) error {
		players, reached = append(players, id), at
		return nil
	})
	return players, reached, err
}
