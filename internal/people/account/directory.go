// Package account keeps guests: their names, the standing of their tokens, and their erasure.
// A Directory runs beside the storage, and a Gate in each gateway reaches it over the bus.
package account

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/people/names"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// readsAtOnce bounds the look-ups of one call to Names.
const readsAtOnce = 32

// person is all that is personal of a player. It is written once, so that shredding it leaves no
// older copy. It is zero for a player who was erased or never existed.
type person struct {
	Name string `json:"name"`
	// Key seals whatever else the player wrote.
	Key     []byte    `json:"key"`
	Created time.Time `json:"created,omitzero"`
	// standing and sanctions are stored apart, and read with it. banReason is a key.
	standing  Standing
	sanctions sanction.Status
	banReason string
	// newName is the standing's SealedName, opened.
	newName string
}

// Profile is a player's name, and whether the public may see it.
type Profile struct {
	Name string
	// Hidden is true while they are Banned too.
	Hidden, Banned bool
}

func (p person) profile() Profile {
	return Profile{p.currentName(), p.sanctions.NameHidden || p.sanctions.IsBanned(), p.sanctions.IsBanned()}
}

// Public is "" for a name that is hidden, or erased.
func (p Profile) Public() string {
	if p.Hidden {
		return ""
	}
	return p.Name
}

// Directory knows every player. It is safe for concurrent use.
type Directory struct {
	conn     *bus.Conn
	people   vault.Bucket
	accounts vault.Bucket
	cache    *playerCache[person]
	stop     func()

	mu        sync.Mutex
	listeners []*func(string)
}

// NewDirectory reads names, in any process that may reach the storage, until Close.
func NewDirectory(conn *bus.Conn) (*Directory, error) {
	d := &Directory{
		conn: conn, cache: newCache[person](conn),
		people: vault.NewBucket(conn, "person"), accounts: vault.NewBucket(conn, "account"),
	}
	var err error
	d.stop, err = changes.Subscribe(conn, bus.EveryKey, func(news change) {
		d.forget(news.Player)
	})
	return d, err
}

// Close stops listening for changes.
func (d *Directory) Close() { d.stop() }

// Register makes a player, or refuses the name.
func (d *Directory) Register(ctx context.Context, rawName string) (Account, error) {
	return d.register(ctx, "", rawName)
}

// registerProgram makes a player who is marked as a bot for good.
func (d *Directory) registerProgram(ctx context.Context, rawName string) (Account, error) {
	return d.register(ctx, protocol.ProgramPrefix, rawName)
}

func (d *Directory) register(ctx context.Context, idPrefix, rawName string) (Account, error) {
	name, err := names.Clean(rawName)
	if err != nil {
		return Account{}, err
	}
	id := idPrefix + ids.Derive("player", rpc.RequestID(ctx))
	made, err := d.cache.load(ctx, id, func(ctx context.Context) (person, error) {
		return vault.Update(ctx, d.people, id, 0, func(stored *person) error {
			if stored.Name == "" {
				*stored = person{Name: name, Key: make([]byte, keyBytes), Created: time.Now().UTC().Truncate(time.Hour)}
				_, _ = rand.Read(stored.Key)
			}
			return nil
		})
	})
	return made.account(id), err
}

// Name is what anyone may see: "" for a player who is banned, hidden or erased, or never existed.
func (d *Directory) Name(ctx context.Context, id string) (string, error) {
	found, err := d.person(ctx, id)
	return found.profile().Public(), err
}

// CachedName is a Name that never waits. It says false if the name has to be read.
func (d *Directory) CachedName(id string) (string, bool) {
	if found, ok := d.cache.get(id); ok {
		return found.profile().Public(), true
	}
	return "", false
}

// Names is Name for many players, by ID.
func (d *Directory) Names(ctx context.Context, players []string) (map[string]string, error) {
	profiles, err := d.Profiles(ctx, players)
	names := make(map[string]string, len(profiles))
	for id, profile := range profiles {
		names[id] = profile.Public()
	}
	return names, err
}

// Profiles gives hidden names too, by ID. A name is empty for a player who was erased or never existed.
func (d *Directory) Profiles(ctx context.Context, players []string) (map[string]Profile, error) {
	found := make([]person, len(players))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(readsAtOnce)
	for i, id := range players {
		var cached bool
		found[i], cached = d.cache.get(id)
		if !cached {
			reads.Go(func() (err error) {
				found[i], err = d.person(ctx, id)
				return err
			})
		}
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	byID := make(map[string]Profile, len(players))
	for i, id := range players {
		byID[id] = found[i].profile()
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
	return d.cache.load(ctx, id, func(ctx context.Context) (person, error) {
		found, err := vault.Load[person](ctx, d.people, id)
		if err != nil || found.Name == "" {
			return person{}, err
		}
		// An erasure holds from the moment that it is in the log, before anything is shredded.
		log, err := sanction.Read(ctx, d.conn, id)
		if protocol.CodeOf(err) == protocol.Parked {
			// It may hold a ban. This shuts out one player, and not all who share a table or a list with them.
			found.sanctions = sanction.Status{Ban: 1}
			return found, nil
		}
		if err != nil || log.Erased {
			return person{}, err
		}
		found.sanctions = log.Status
		if log.Ban != 0 {
			found.banReason = log.Lines[log.Ban-1].Reason
		}
		found.standing, err = vault.Load[Standing](ctx, d.accounts, id)
		if err == nil && found.standing.SealedName != nil {
			found.newName, err = found.unseal(found.standing.SealedName)
		}
		return found, err
	})
}
