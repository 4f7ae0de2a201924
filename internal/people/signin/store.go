// Package signin keeps the ways back to a player whose token is lost: passkeys, an OpenID Connect
// provider and a recovery code. Gateways check the proofs, and a Store beside the storage keeps them.
package signin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/onetime"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// The kinds of method.
const (
	Passkey  = "passkey"
	Provider = "provider"
	Recovery = "recovery"
)

const (
	maxMethods = 50
	// ceremonyLifetime is how long a passkey's prompt or a provider's page may stay open.
	ceremonyLifetime = 10 * time.Minute
)

// Method is one way for a player to sign in.
type Method struct {
	ID    string    `json:"id"`
	Kind  string    `json:"kind" enum:"passkey,provider,recovery"`
	Added time.Time `json:"added"`
}

// storedMethod is kept under PLAYER.ID. It is the truth: the bucket of owners only says where to look.
type storedMethod struct {
	Method
	// Digest is a hash of the code, of the passkey's ID, or of the provider and its subject.
	Digest string `json:"digest"`
	// Sealed is a passkey's public key and counter, under the player's key.
	Sealed []byte `json:"sealed,omitempty"`
}

// proof is a method as a gateway has checked it.
type proof struct {
	Player     string `json:"player,omitempty"`
	Kind       string `json:"kind"`
	Digest     string `json:"digest"`
	Credential string `json:"credential,omitempty"`
}

// methodID is the same for all recovery codes, so that each replaces the last.
func (p proof) methodID() string {
	if p.Kind == Recovery {
		return Recovery
	}
	return p.Digest
}

// holder is whom a proof signs in. It is zero if there is nobody.
type holder struct {
	Account    account.Account `json:"account"`
	Credential string          `json:"credential,omitempty"`
}

type removal struct {
	Player string `json:"player"`
	Method string `json:"method"`
}

var (
	addQuery         = rpc.Write[proof, Method]{Name: "sign-in-add"}
	updateQuery      = rpc.Write[proof, struct{}]{Name: "sign-in-update"}
	removeQuery      = rpc.Write[removal, struct{}]{Name: "sign-in-remove"}
	findQuery        = rpc.Read[proof, holder]{Name: "sign-in-find"}
	listQuery        = rpc.Read[string, []Method]{Name: "sign-in-list"}
	credentialsQuery = rpc.Read[string, []string]{Name: "sign-in-credentials"}
	beginQuery       = rpc.Write[ceremony, onetime.Ticket]{Name: "sign-in-begin"}
	finishQuery      = rpc.Write[string, ceremony]{Name: "sign-in-finish"}

	errTaken    = protocol.Because("sign_in_taken").Refuse(protocol.Conflict, "this already signs another player in; sign in as them, or remove it there")
	errOccupied = errors.New("another recovery code is in the way")
	errNoMethod = protocol.Refuse(protocol.NotFound, "you have no such way to sign in")
)

// Store runs beside the storage. Any number of them may run at once.
type Store struct {
	conn            *bus.Conn
	players         *account.Directory
	methods, owners vault.Bucket
	// next has, under PLAYER.STAGE, a recovery code until it has replaced the old one.
	next       vault.Bucket
	ceremonies onetime.Store[ceremony]
}

// NewStore makes a store. It answers gateways once its Endpoints are served.
func NewStore(conn *bus.Conn, players *account.Directory) *Store {
	return &Store{
		conn: conn, players: players, methods: vault.NewBucket(conn, "sign-in"), owners: vault.NewBucket(conn, "sign-in-owner"),
		next:       vault.NewBucket(conn, "sign-in-next"),
		ceremonies: onetime.Store[ceremony]{Bucket: vault.NewBucket(conn, "ceremony"), Lifetime: ceremonyLifetime},
	}
}

// Endpoints are the requests that the store answers.
func (s *Store) Endpoints() rpc.Service {
	return rpc.Service{
		addQuery.By(s.add), updateQuery.By(s.update), removeQuery.By(s.remove), findQuery.By(s.find), listQuery.By(s.List),
		credentialsQuery.By(s.credentials), beginQuery.By(s.begin), finishQuery.By(s.finish),
	}
}

func (s *Store) stored(ctx context.Context, player string) (all []storedMethod, _ error) {
	err := s.methods.Each(ctx, player+".*", 0, func(_ string, data []byte, _ uint64) error {
		var method storedMethod
		err := json.Unmarshal(data, &method)
		all = append(all, method)
		return err
	})
	return all, err
}

// List gives a player's methods, oldest first.
func (s *Store) List(ctx context.Context, player string) ([]Method, error) {
	all, err := s.stored(ctx, player)
	methods := []Method{}
	for _, one := range all {
		methods = append(methods, one.Method)
	}
	slices.SortFunc(methods, func(a, b Method) int { return a.Added.Compare(b.Added) })
	return methods, err
}

func (s *Store) credentials(ctx context.Context, player string) (opened []string, _ error) {
	all, err := s.stored(ctx, player)
	for _, method := range all {
		if err == nil && method.Kind == Passkey {
			var credential string
			credential, err = s.players.Unseal(ctx, player, method.Sealed)
			opened = append(opened, credential)
		}
	}
	return opened, err
}

func (s *Store) find(ctx context.Context, shown proof) (found holder, _ error) {
	owner, err := vault.Load[string](ctx, s.owners, shown.Digest)
	if err != nil || owner == "" {
		return found, err
	}
	method, err := vault.Load[storedMethod](ctx, s.methods, owner+"."+shown.methodID())
	if err != nil || method.Digest != shown.Digest || method.Kind != shown.Kind {
		return found, err
	}
	found.Account, err = s.players.Account(ctx, owner)
	if err == nil && found.Account.ID != "" && method.Sealed != nil {
		found.Credential, err = s.players.Unseal(ctx, owner, method.Sealed)
	}
	return found, err
}

func (s *Store) add(ctx context.Context, added proof) (_ Method, err error) {
	method := storedMethod{Method: Method{added.methodID(), added.Kind, time.Now().UTC()}, Digest: added.Digest}
	if added.Credential != "" {
		if method.Sealed, err = s.players.Seal(ctx, added.Player, added.Credential); err != nil {
			return Method{}, err
		}
	}
	old, err := s.put(ctx, added.Player, &method)
	// After a replacement, put finds the new code stored, or a rival's.
	for errors.Is(err, errOccupied) {
		if err = s.replace(ctx, added.Player, old, method); err == nil {
			old, err = s.put(ctx, added.Player, &method)
		}
	}
	if err != nil {
		return Method{}, err
	}
	if _, err = s.players.Existing(ctx, added.Player); protocol.CodeOf(err) == protocol.NotFound {
		// An erasure has come in between, and may have passed already.
		err = errors.Join(err, s.erase(ctx, added.Player))
	}
	return method.Method, err
}

// put stores a method, or gives the recovery code that is in its way, with errOccupied.
func (s *Store) put(ctx context.Context, player string, method *storedMethod) (old storedMethod, _ error) {
	err := s.players.SetSignIns(ctx, player, func() ([]string, []vault.Value, error) {
		others, err := s.stored(ctx, player)
		if err != nil {
			return nil, nil, err
		}
		if at := slices.IndexFunc(others, func(other storedMethod) bool { return other.ID == method.ID }); at >= 0 {
			if old = others[at]; old.Digest != method.Digest {
				return nil, nil, errOccupied
			}
			// A removal names the method by this time, in every backup too.
			method.Added = old.Added
		}
		values, err := s.valuesOf(ctx, player, *method, others)
		return kindsOf(append(others, *method)), values, err
	})
	return old, err
}

// replace goes through the player's log, as every revocation does. The new code is staged for that one command.
func (s *Store) replace(ctx context.Context, player string, old, next storedMethod) error {
	stage := vault.NewStage()
	data, _ := json.Marshal(next)
	stage.Add(s.next.Value(player+"."+stage.ID, data, 0))
	// The command has no ID, as one request may have to replace a rival's code too.
	command := sanction.Command(player, "", sanction.Order{RemoveSignIn: &sanction.SignInRemoved{Added: old.Added, Next: stage.ID}})
	if _, err := stage.Send(ctx, s.conn, command); err != nil {
		return err
	}
	return reactor.Settle(ctx, s.conn, sanction.Log(player))
}

func (s *Store) carryOutRemoval(ctx context.Context, removed reactor.Cause[*sanction.SignInRemoved]) error {
	player, key := removed.ID, removed.ID+"."+removed.Event.Next
	next, err := vault.Load[storedMethod](ctx, s.next, key)
	if err := cmp.Or(err, s.Shred(ctx, player, removed.Event.Added)); err != nil || next.ID == "" {
		return err
	}
	if _, err := s.put(ctx, player, &next); !errors.Is(err, errOccupied) && protocol.UnlessRefused(err) != nil {
		return err
	}
	return s.next.Shred(ctx, key)
}

// valuesOf gives the writes that add a method to a player's others.
func (s *Store) valuesOf(ctx context.Context, player string, method storedMethod, others []storedMethod) ([]vault.Value, error) {
	owner, revision, err := vault.LoadAt[string](ctx, s.owners, method.Digest)
	known := slices.ContainsFunc(others, func(other storedMethod) bool { return other.ID == method.ID })
	switch {
	case err != nil:
		return nil, err
	case !known && len(others) >= maxMethods:
		return nil, protocol.Because("too_many", "max", maxMethods).Refuse(protocol.Conflict, "a player has at most %d ways to sign in; remove one first", maxMethods)
	case owner != "" && owner != player:
		return nil, errTaken
	}
	data, _ := json.Marshal(method)
	return []vault.Value{
		s.methods.Value(player+"."+method.ID, data, 0),
		s.owners.Value(method.Digest, []byte(strconv.Quote(player)), 0).At(revision),
	}, nil
}

func kindsOf(methods []storedMethod) (kinds []string) {
	for _, method := range methods {
		kinds = append(kinds, method.Kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// update stores a passkey's new counter.
func (s *Store) update(ctx context.Context, used proof) (struct{}, error) {
	_, err := vault.Update(ctx, s.methods, used.Player+"."+used.methodID(), 0, func(method *storedMethod) (err error) {
		if method.ID == "" {
			return errUnknownPasskey
		}
		method.Sealed, err = s.players.Seal(ctx, used.Player, used.Credential)
		return err
	})
	return struct{}{}, err
}

func (s *Store) remove(ctx context.Context, asked removal) (none struct{}, _ error) {
	if strings.Contains(asked.Method, ".") {
		return none, errNoMethod
	}
	method, err := vault.Load[storedMethod](ctx, s.methods, asked.Player+"."+asked.Method)
	if err != nil || method.ID == "" {
		return none, err
	}
	return none, s.players.Order(ctx, asked.Player, sanction.Order{RemoveSignIn: &sanction.SignInRemoved{Added: method.Added}}, vault.NewStage())
}

// Handlers shred a method that was removed, and all of an erased player's.
func (s *Store) Handlers() []reactor.Handler {
	return []reactor.Handler{reactor.On("remove-sign-in", s.carryOutRemoval), account.OnErasure("sign-ins", s.erase)}
}

// Shred removes the method that a player added at the given time, if it is still there.
func (s *Store) Shred(ctx context.Context, player string, added time.Time) error {
	err := s.players.SetSignIns(ctx, player, func() ([]string, []vault.Value, error) {
		all, err := s.stored(ctx, player)
		if at := slices.IndexFunc(all, func(method storedMethod) bool { return method.Added.Equal(added) }); err == nil && at >= 0 {
			err = s.shred(ctx, player, all[at])
			all = slices.Delete(all, at, at+1)
		}
		return kindsOf(all), nil, err
	})
	if protocol.CodeOf(err) == protocol.NotFound {
		return nil // The player's erasure takes every method.
	}
	return err
}

func (s *Store) shred(ctx context.Context, player string, method storedMethod) error {
	owner, err := vault.Load[string](ctx, s.owners, method.Digest)
	if err == nil && owner == player {
		err = s.owners.Shred(ctx, method.Digest)
	}
	if err != nil {
		return err
	}
	return s.methods.Shred(ctx, player+"."+method.ID)
}

func (s *Store) erase(ctx context.Context, player string) error {
	all, err := s.stored(ctx, player)
	for _, method := range all {
		err = errors.Join(err, s.shred(ctx, player, method))
	}
	return err
}
