package bus

import "context"

// Usage is how much of its file storage the NATS account has filled. Each copy of a stream counts.
type Usage struct {
	UsedBytes int64
	// LimitBytes is 0 if the account has no limit.
	LimitBytes int64
}

// Usage asks JetStream.
func (c *Conn) Usage(ctx context.Context) (Usage, error) {
	account, err := c.js.AccountInfo(ctx)
	if err != nil {
		return Usage{}, err
	}
	usage := Usage{int64(account.Store), max(account.Limits.MaxStore, 0)}
	for _, tier := range account.Tiers {
		usage.LimitBytes += max(tier.Limits.MaxStore, 0)
	}
	return usage, nil
}

// CopiesBehind is how many copies of the store are down or catching up. One stream stands for all.
func (c *Conn) CopiesBehind(ctx context.Context) (behind int, err error) {
	stream, err := c.js.Stream(ctx, storeStream)
	if err != nil || stream.CachedInfo().Cluster == nil {
		return 0, err
	}
	for _, replica := range stream.CachedInfo().Cluster.Replicas {
		if replica.Offline || !replica.Current {
			behind++
		}
	}
	return behind, nil
}
