package account

import (
	"context"
	"net/http"
	"strings"
	"time"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

// Safari deletes what a page has stored after a week without a visit, and keeps a cookie that the
// server has set. So the cookie holds a copy of the browser's tokens, and reaches only the route that
// gives them back. It never stands in for a token.
const (
	cookieName = "hellapagos-tokens"
	cookiePath = "/v1/cookie/tokens"
	// cookieLifetime is the longest that browsers allow.
	cookieLifetime = 400 * 24 * time.Hour
	// cookieTokens keeps the cookie under the 4 KB that browsers allow.
	cookieTokens   = 16
	tokenSeparator = "~"
)

// Remembered is what a browser's cookie held.
type Remembered struct {
	Players []Identity `json:"players" doc:"In the order in which their tokens were stored"`
	Refused []string   `json:"refused,omitempty" doc:"The tokens that no longer work"`
}

type cookieContent struct {
	gateway.Visit
	Body struct {
		Tokens []string `json:"tokens" maxItems:"16" doc:"None removes the cookie"`
	}
}

type cookieSet struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func (g *Gate) mountCookie(gw *gateway.Gateway) {
	gateway.Handle(gw, gateway.Route{
		Name: "set-cookie", Method: http.MethodPut, Path: "/v1/cookie", AnyToken: true,
		Summary: "For the site's own pages: keep a copy of the browser's tokens in a cookie",
	}, func(_ context.Context, _ gateway.Caller, in *cookieContent) (*cookieSet, error) {
		origin, err := gw.OwnOrigin(in.Visit)
		if err != nil {
			return nil, err
		}
		return &cookieSet{g.cookieOf(in.Body.Tokens, strings.HasPrefix(origin, "https:"))}, nil
	})
	gateway.Handle(gw, gateway.Route{
		Name: "read-cookie", Method: http.MethodPost, Path: cookiePath, AnyToken: true,
		Summary: "For the site's own pages: get back the tokens that the cookie holds",
	}, func(ctx context.Context, _ gateway.Caller, in *struct{ gateway.Visit }) (*gateway.Reply[Remembered], error) {
		if _, err := gw.OwnOrigin(in.Visit); err != nil {
			return nil, err
		}
		return gateway.Answer(g.remembered(ctx, in.Cookie(cookieName)))
	})
}

// cookieOf leaves out what this service did not sign.
func (g *Gate) cookieOf(tokens []string, secure bool) http.Cookie {
	var genuine []string
	for _, signed := range tokens {
		if _, err := g.ring.Verify(signed); err == nil {
			genuine = append(genuine, signed)
		}
	}
	cookie := http.Cookie{ //nolint:gosec // It can't be Secure on a LAN's plain HTTP.
		Name: cookieName, Value: strings.Join(genuine, tokenSeparator), Path: cookiePath,
		MaxAge: int(cookieLifetime / time.Second), HttpOnly: true, Secure: secure, SameSite: http.SameSiteStrictMode,
	}
	if len(genuine) == 0 {
		cookie.MaxAge = -1
	}
	return cookie
}

func (g *Gate) remembered(ctx context.Context, cookie string) (Remembered, error) {
	found := Remembered{Players: []Identity{}}
	if cookie == "" {
		return found, nil
	}
	for _, signed := range strings.SplitN(cookie, tokenSeparator, cookieTokens) {
		switch account, err := g.Identify(ctx, signed); {
		case err == nil:
			found.Players = append(found.Players, Identity{account.ID, account.Name, signed})
		case protocol.CodeOf(err) == protocol.Unauthenticated:
			found.Refused = append(found.Refused, signed)
		default:
			return found, err
		}
	}
	return found, nil
}
