// Package account keeps guests: their names, the standing of their tokens, and their erasure.
// A Directory runs beside the storage, and a Gate in each gateway reaches it over the bus.
package account

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
)

// readsAtOnce bounds the look-ups of one call to Names.
const readsAtOnce = 32

// person is all that is personal of a player. It is written once, so that shredding it leaves no
// older copy. It is zero for a player who was erased or never existed.
type person struct {
	Name string `json:"name"`
	// Key seals whatever else the player wrote.
	Key []byte `json:"key"`
}

// Directory knows every player. It is safe for concurrent use.
type Directory struct {
	conn     *bus.Conn
	log      *slog.Logger
	people   bus.Bucket
	accounts bus.Bucket
	erasures bus.Bucket
	cache    *playerCache[person]
	stop     func()

	mu        sync.Mutex
	listeners []*func(string)
}

// NewDirectory reads names, in any process that may reach the storage, until Close.
func NewDirectory(conn *bus.Conn, log *slog.Logger) (*Directory, error) {
	d := &Directory{
		conn: conn, log: log, cache: newCache[person](conn),
		people: conn.Bucket("person"), accounts: conn.Bucket("account"), erasures: conn.Bucket("erasure"),
	}
	var err error
	d.stop, err = changes.Subscribe(conn, bus.EveryKey, func(news change) {
		if news.Erased {
			d.forget(news.Player)
		}
	})
	return d, err
}

// Close stops listening for erasures.
func (d *Directory) Close() { d.stop() }

// Register makes a player, or refuses the name.
func (d *Directory) Register(ctx context.Context, rawName string) (Account, error) {
	name, err := names.Clean(rawName)
	if err != nil {
		return Account{}, err
	}
	id := ids.Derive("player", bus.RequestID(ctx))
	made, err := d.cache.load(ctx, id, func(ctx context.Context) (person, error) {
		return bus.Update(ctx, d.people, id, 0, func(stored *person) error {
			if stored.Name == "" {
				*stored = person{Name: name, Key: make([]byte, keyBytes)}
				_, _ = rand.Read(stored.Key)
			}
			return nil
		})
	})
	return made.account(id), err
}

// Name is "" for a player who was erased or never existed.
func (d *Directory) Name(ctx context.Context, id string) (string, error) {
	found, err := d.person(ctx, id)
	return found.Name, err
}

// CachedName is a Name that never waits. It says false if the name has to be read.
func (d *Directory) CachedName(id string) (string, bool) {
	if found, ok := d.cache.get(id); ok {
		return found.Name, true
	}
	return "", false
}

// Names is Name for many players, by ID.
func (d *Directory) Names(ctx context.Context, players []string) (map[string]string, error) {
	found := make([]string, len(players))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(readsAtOnce)
	for i, id := range players {
		var ok bool
		if found[i], ok = d.CachedName(id); !ok {
			reads.Go(func() (err error) {
				found[i], err = d.Name(ctx, id)
				return err
			})
		}
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	byID := make(map[string]string, len(players))
	for i, id := range players {
		byID[id] = found[i]
	}
	return byID, nil
}

func (d *Directory) person(ctx context.Context, id string) (person, error) {
	if found, ok := d.cache.get(id); ok {
		return found, nil
	}
	return d.readPerson(ctx, id)
}

func (d *Directory) readPerson(ctx context.Context, id string) (person, error) {
	return d.cache.load(ctx, id, func(ctx context.Context) (person, error) { return bus.Load[person](ctx, d.people, id) })
}
