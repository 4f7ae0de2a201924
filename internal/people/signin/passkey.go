package signin

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/netip"
	"net/url"

	wire "github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

// PasskeyPrompt is what a page passes to the browser's navigator.credentials.
type PasskeyPrompt struct {
	Ceremony string `json:"ceremony" doc:"Send it back with the credential, within 10 minutes"`
	Options  any    `json:"options" doc:"WebAuthn's publicKey options, with bytes in base64url"`
}

type passkeyAnswer struct {
	Body struct {
		Ceremony   string         `json:"ceremony" maxLength:"100"`
		Credential map[string]any `json:"credential" doc:"The browser's PublicKeyCredential, with bytes in base64url"`
	}
}

func (a *passkeyAnswer) credentialJSON() []byte {
	data, _ := json.Marshal(a.Body.Credential)
	return data
}

var (
	errUnknownPasskey = protocol.Because("unknown_passkey").Refuse(protocol.Forbidden, "this passkey belongs to no player here")
	errNoDomain       = protocol.Because("passkey_needs_domain").Refuse(protocol.Conflict, "passkeys need a site with a domain name")
)

func refusePasskey(cause error) error {
	return protocol.Because("passkey_refused").Refuse(protocol.Forbidden, "the passkey's answer does not hold: %v", cause)
}

// passkeyUser is a player as WebAuthn sees one.
type passkeyUser struct {
	id, name    string
	credentials []webauthn.Credential
}

func (u passkeyUser) WebAuthnID() []byte                         { return []byte(u.id) }
func (u passkeyUser) WebAuthnName() string                       { return u.name }
func (u passkeyUser) WebAuthnDisplayName() string                { return u.name }
func (u passkeyUser) WebAuthnCredentials() []webauthn.Credential { return u.credentials }

func userOf(id, name string, stored ...string) (passkeyUser, error) {
	user := passkeyUser{id, name, make([]webauthn.Credential, len(stored))}
	for i, credential := range stored {
		if err := json.Unmarshal([]byte(credential), &user.credentials[i]); err != nil {
			return user, err
		}
	}
	return user, nil
}

func proofOf(player string, credential *webauthn.Credential) (proof, error) {
	// Nothing here judges who made an authenticator.
	credential.Attestation = webauthn.CredentialAttestation{}
	data, err := json.Marshal(credential)
	return proof{Player: player, Kind: Passkey, Digest: digestOf(Passkey, string(credential.ID)), Credential: string(data)}, err
}

// relyingParty binds passkeys to the host that the page is on.
func relyingParty(origin string) (*webauthn.WebAuthn, error) {
	site, err := url.Parse(origin)
	if err != nil {
		return nil, errNoDomain
	}
	if _, err := netip.ParseAddr(site.Hostname()); err == nil {
		return nil, errNoDomain
	}
	party, err := webauthn.New(&webauthn.Config{RPID: site.Hostname(), RPDisplayName: site.Hostname(), RPOrigins: []string{origin}})
	if err != nil {
		return nil, errNoDomain
	}
	return party, nil
}

func (r *routes) mountPasskeys() {
	gateway.Handle(r.gateway, gateway.Route{
		Name: "begin-adding-passkey", Method: http.MethodPost, Path: "/v1/me/passkeys/begin", SignedIn: true,
		Summary: "Get the options with which a browser makes a passkey",
	}, r.promptForPasskey)
	gateway.Handle(r.gateway, gateway.Route{
		Name: "add-passkey", Method: http.MethodPost, Path: "/v1/me/passkeys", Status: http.StatusCreated, SignedIn: true,
		Summary: "Add the passkey that the browser has made",
	}, r.addPasskey)
	gateway.Handle(r.gateway, gateway.Route{
		Name: "begin-sign-in-by-passkey", Method: http.MethodPost, Path: "/v1/sign-in/passkey/begin", AnyToken: true,
		Summary: "Get a challenge for a passkey to sign",
	}, r.promptForPasskey)
	gateway.Handle(r.gateway, gateway.Route{
		Name: "sign-in-by-passkey", Method: http.MethodPost, Path: "/v1/sign-in/passkey", AnyToken: true,
		Summary: "Sign in with a passkey's answer to the challenge",
	}, r.signInByPasskey)
}

// promptForPasskey asks a player for a new passkey, and a stranger for any that they have.
func (r *routes) promptForPasskey(ctx context.Context, caller gateway.Caller, in *struct{ gateway.Visit }) (*gateway.Reply[PasskeyPrompt], error) {
	begun, err := r.newCeremony(Passkey, caller, in.Visit)
	if err != nil {
		return nil, err
	}
	party, err := relyingParty(begun.Origin)
	if err != nil {
		return nil, err
	}
	var options any
	if caller.ID == "" {
		options, begun.Passkey, err = loginOptions(party)
	} else {
		options, begun.Passkey, err = r.creationOptions(ctx, party, caller)
	}
	if err != nil {
		return nil, err
	}
	ticket, err := beginQuery.Ask(ctx, r.gateway.Bus, begun)
	return gateway.Answer(PasskeyPrompt{ticket.Code, options}, err)
}

func loginOptions(party *webauthn.WebAuthn) (any, *webauthn.SessionData, error) {
	assertion, session, err := party.BeginDiscoverableLogin()
	if err != nil {
		return nil, nil, err
	}
	return assertion.Response, session, nil
}

func (r *routes) creationOptions(ctx context.Context, party *webauthn.WebAuthn, caller gateway.Caller) (any, *webauthn.SessionData, error) {
	stored, err := credentialsQuery.Ask(ctx, r.gateway.Bus, caller.ID)
	if err != nil {
		return nil, nil, err
	}
	user, err := userOf(caller.ID, caller.Name, stored...)
	if err != nil {
		return nil, nil, err
	}
	creation, session, err := party.BeginRegistration(user,
		webauthn.WithResidentKeyRequirement(wire.ResidentKeyRequirementRequired),
		webauthn.WithExclusions(webauthn.Credentials(user.credentials).CredentialDescriptors()))
	if err != nil {
		return nil, nil, err
	}
	return creation.Response, session, nil
}

func (r *routes) takePasskeyCeremony(ctx context.Context, caller gateway.Caller, code string) (*webauthn.WebAuthn, webauthn.SessionData, error) {
	begun, err := r.takeCeremony(ctx, Passkey, caller, code)
	if err != nil {
		return nil, webauthn.SessionData{}, err
	}
	party, err := relyingParty(begun.Origin)
	return party, *begun.Passkey, err
}

func (r *routes) addPasskey(ctx context.Context, caller gateway.Caller, in *passkeyAnswer) (*gateway.Reply[Method], error) {
	party, session, err := r.takePasskeyCeremony(ctx, caller, in.Body.Ceremony)
	if err != nil {
		return nil, err
	}
	answer, err := wire.ParseCredentialCreationResponseBytes(in.credentialJSON())
	if err != nil {
		return nil, refusePasskey(err)
	}
	credential, err := party.CreateCredential(passkeyUser{id: caller.ID, name: caller.Name}, session, answer)
	if err != nil {
		return nil, refusePasskey(err)
	}
	added, err := proofOf(caller.ID, credential)
	if err != nil {
		return nil, err
	}
	return gateway.Answer(r.add(ctx, added))
}

func (r *routes) signInByPasskey(ctx context.Context, caller gateway.Caller, in *passkeyAnswer) (*identityReply, error) {
	party, session, err := r.takePasskeyCeremony(ctx, caller, in.Body.Ceremony)
	if err != nil {
		return nil, err
	}
	answer, err := wire.ParseCredentialRequestResponseBytes(in.credentialJSON())
	if err != nil {
		return nil, refusePasskey(err)
	}
	found, err := r.holderOf(ctx, proof{Kind: Passkey, Digest: digestOf(Passkey, string(answer.RawID))}, errUnknownPasskey)
	if err != nil {
		return nil, err
	}
	user, err := userOf(found.Account.ID, found.Account.Name, found.Credential)
	if err != nil {
		return nil, err
	}
	// A passkey may become eligible for backup when it is first synced. The library refuses any change,
	// and nothing here depends on the flag.
	user.credentials[0].Flags.BackupEligible = answer.Response.AuthenticatorData.Flags.HasBackupEligible()
	credential, err := party.ValidateDiscoverableLogin(func(_, _ []byte) (webauthn.User, error) { return user, nil }, session, answer)
	if err != nil {
		return nil, refusePasskey(err)
	}
	if credential.Authenticator.CloneWarning {
		return nil, refusePasskey(errors.New("its counter has gone back, as a copy's would"))
	}
	used, err := proofOf(user.id, credential)
	if err == nil {
		_, err = updateQuery.Ask(ctx, r.gateway.Bus, used)
	}
	if err != nil {
		return nil, err
	}
	return r.admit(found.Account)
}
