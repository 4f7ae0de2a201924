package gateway

import (
	"time"

	"golang.org/x/time/rate"

	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/problem"

	"hellapagos/internal/protocol"
)

// A caller with a token is limited by player, so a hall behind one address shares no limit once signed up.
const (
	playerRequestsPerSecond  = 30
	playerBurst              = 200
	addressRequestsPerSecond = 1000
	addressBurst             = 50_000
	// limiterKeys bounds a limiter's memory. A key that is rarely used starts afresh.
	limiterKeys = 100_000
)

// Limiter is a rate limit for each key, such as a player or an address. A nil one allows everything.
type Limiter struct {
	rate    rate.Limit
	burst   int
	buckets *cache.Cache[string, *rate.Limiter]
}

// NewLimiter makes a limit that --rate-limit=false turns off.
func (g *Gateway) NewLimiter(perSecond float64, burst int) *Limiter {
	if !g.config.RateLimit {
		return nil
	}
	buckets := cache.New[string, *rate.Limiter](cache.Options{Size: limiterKeys})
	return &Limiter{rate.Limit(perSecond), burst, buckets}
}

// Allow counts one use by the key, or refuses it with RateLimited and the time to wait.
func (l *Limiter) Allow(key string) error { return l.AllowMany(key, 1) }

// AllowMany is an Allow that counts several uses, no more than the burst, or none of them.
func (l *Limiter) AllowMany(key string, uses int) error {
	if l == nil {
		return nil
	}
	bucket := l.buckets.GetOrMake(key, func() *rate.Limiter { return rate.NewLimiter(l.rate, l.burst) })
	if bucket.AllowN(time.Now(), uses) {
		return nil
	}
	wait := time.Duration((float64(uses) - bucket.Tokens()) / float64(l.rate) * float64(time.Second))
	return problem.Later(protocol.Refuse(protocol.RateLimited, "too many requests; wait and try again"), wait)
}
