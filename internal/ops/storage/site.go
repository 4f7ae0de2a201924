package storage

import (
	"context"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
)

const siteKey = "site"

func meta(conn *bus.Conn) vault.Bucket { return vault.NewBucket(conn, "meta") }

// SiteID tells an installation's backups and revocations from another's, and a restore keeps it.
// The first call stores it, after which the installation counts as used.
func SiteID(ctx context.Context, conn *bus.Conn) (string, error) {
	return vault.Update(ctx, meta(conn), siteKey, 0, func(id *string) error {
		if *id == "" {
			*id = ids.New()
		}
		return nil
	})
}
