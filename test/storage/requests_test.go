//go:build system && unix

package storage_test

import (
	"bytes"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/people/onetime"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/embedded"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

// attempt is a request that is ready to be sent.
type attempt struct {
	request *http.Request
	// subject is in the key of every value that the request stores or removes.
	subject string
	// happened fails the test if only a part of the request has.
	happened func() bool
	// leaves counts the values that the whole request adds, by bucket.
	leaves map[string]int
}

func contains(reply apptest.Response, text string) bool {
	return bytes.Contains(reply.Body, []byte(text))
}

// requests are all that make more than one write. The reactor's writes for them count too.
var requests = map[string]func(site *apptest.Site, moderator *apptest.Client) attempt{
	"create a tournament": func(site *apptest.Site, _ *apptest.Client) attempt {
		owner := site.SignUp("Owner")
		plan := apptest.Object{"name": "Cup", "description": "About", "conditions": apptest.Object{"password": "parrot"}}
		return attempt{request: owner.Request(http.MethodPost, "/v1/tournaments", plan), subject: owner.ID, happened: func() bool {
			var mine protocol.TournamentList
			owner.Get("/v1/tournaments?mine=true").OK().Into(&mine)
			for _, made := range mine.Tournaments {
				assert.Regexp(site.T, "Cup.*parrot|parrot.*Cup", string(owner.Get("/v1/tournaments/"+made.ID).OK().Body))
			}
			return len(mine.Tournaments) > 0
		}}
	},
	"announce": func(site *apptest.Site, host *apptest.Client) attempt {
		event := host.Host(apptest.Object{})
		return attempt{command(host, event, "announce", "text", "Soon"), event.ID, func() bool {
			logged := contains(event.Get("/audit"), `"announce"`)
			assert.Equal(site.T, logged, contains(event.Get(""), "Soon"))
			return logged
		}, map[string]int{"tournament-words": 1}}
	},
	"redact": func(_ *apptest.Site, host *apptest.Client) attempt {
		event := host.Host(apptest.Object{})
		event.Send("announce", "text", "Rude").OK()
		return attempt{command(host, event, "redact", "number", 2), event.ID, func() bool { return !contains(event.Get(""), "Rude") }, map[string]int{"tournament-words": -1}}
	},
	"join with an answer": func(site *apptest.Site, host *apptest.Client) attempt {
		event := host.Host(apptest.Object{"question": "Which club?"})
		return attempt{command(site.SignUp("Sara"), event, "join", "answer", "Chess"), event.ID, func() bool {
			assert.Equal(site.T, len(event.Entrants()) == 1, contains(event.Get("/entrants"), "Chess"))
			return len(event.Entrants()) == 1
		}, map[string]int{"tournament-answer": 1, "tournament-tag": 1}}
	},
	"import a roster": func(site *apptest.Site, host *apptest.Client) attempt {
		event := host.Host(apptest.Object{"entry": "roster"})
		return attempt{host.Request(http.MethodPost, "/v1/tournaments/"+event.ID+"/roster", "Name\nAda\nBo\n"), event.ID, func() bool {
			assert.Equal(site.T, len(event.Entrants()) > 0, contains(event.Get("/entrants"), `"Bo"`))
			return len(event.Entrants()) > 0
		}, map[string]int{"roster": 1}}
	},
	"create a season": func(site *apptest.Site, _ *apptest.Client) attempt {
		owner := site.SignUp("Owner")
		return attempt{owner.Request(http.MethodPost, "/v1/seasons", apptest.Object{"name": "Spring"}), owner.ID,
			func() bool { return contains(owner.Get("/v1/seasons"), "Spring") }, map[string]int{"season-of": 1}}
	},
	"add a way to sign in": func(site *apptest.Site, _ *apptest.Client) attempt {
		player := site.SignUp("Sara")
		return attempt{player.Request(http.MethodPost, "/v1/me/recovery-code", nil), player.ID, func() bool { return hasSignIn(site, player) }, map[string]int{"sign-in": 1, "sign-in-owner": 1}}
	},
	"remove a way to sign in": func(site *apptest.Site, _ *apptest.Client) attempt {
		player := site.SignUp("Sara")
		require.Empty(site.T, player.Post("/v1/me/recovery-code", nil).Code())
		return attempt{player.Request(http.MethodDelete, "/v1/me/sign-ins/recovery", nil), player.ID, func() bool { return !hasSignIn(site, player) }, map[string]int{"sign-in": -1, "sign-in-owner": -1}}
	},
	"replace a recovery code": func(site *apptest.Site, _ *apptest.Client) attempt {
		player := site.SignUp("Sara")
		var old signin.RecoveryCode
		player.Post("/v1/me/recovery-code", nil).Expect(http.StatusCreated).Into(&old)
		return attempt{request: player.Request(http.MethodPost, "/v1/me/recovery-code", nil), subject: player.ID, happened: func() bool {
			assert.True(site.T, hasSignIn(site, player), "the player has one code or the other")
			return site.Spectator().Post("/v1/sign-in/recovery", apptest.Object{"code": old.Code}).Code() != ""
		}}
	},
	"revoke a key": func(site *apptest.Site, _ *apptest.Client) attempt {
		player := site.SignUp("Sara")
		key, id := player.Key(protocol.ScopeRead)
		return attempt{request: player.Request(http.MethodDelete, "/v1/me/keys/"+id, nil), subject: player.ID, happened: func() bool {
			revoked := key.Get("/v1/me").Code() == protocol.Unauthenticated
			assert.Equal(site.T, revoked, !contains(player.Get("/v1/me/keys"), id))
			return revoked
		}}
	},
	"set a qualifier": func(site *apptest.Site, host *apptest.Client) attempt {
		final, qualifier := host.Host(apptest.Object{}), host.Host(apptest.Object{})
		list := []protocol.Qualifier{{Tournament: qualifier.ID, Top: 2}}
		return attempt{request: command(host, final, "set_qualifiers", "qualifiers", list), subject: final.ID, happened: func() bool {
			linked := len(final.Overview().Qualifiers) == 1
			assert.Equal(site.T, linked, len(qualifier.Overview().Feeds) == 1)
			return linked
		}}
	},
	"claim a seat": func(site *apptest.Site, _ *apptest.Client) attempt {
		game, players := site.Lobby(3, apptest.Object{"timers": apptest.Object{"choose": 600}})
		players[0].Send(game, apptest.Object{"type": "start"}).OK()
		players[1].Send(game, apptest.Object{"type": "leave"}).OK()
		var link onetime.Ticket
		players[0].Post("/v1/games/"+game+"/seat-links", apptest.Object{"player": players[1].ID}).OK().Into(&link)
		found := site.SignUp("Found")
		return attempt{found.Request(http.MethodPost, "/v1/seat-links/claim", apptest.Object{"code": link.Code}), found.ID,
			func() bool { return found.View(game).You != nil }, map[string]int{"former-seat": 1}}
	},
	"ban": func(site *apptest.Site, moderator *apptest.Client) attempt {
		game, players := site.Lobby(2, nil)
		ban := apptest.Object{"type": "ban", "player": players[1].ID, "reason": "Spam"}
		return attempt{moderator.Request(http.MethodPost, "/v1/moderation/actions", ban), players[1].ID, func() bool {
			banned := contains(players[1].Post("/v1/games", apptest.Object{}), "Spam")
			assert.Equal(site.T, banned, contains(moderator.Get("/v1/moderation/log"), players[1].ID))
			assert.Equal(site.T, banned, len(players[0].View(game).Seats) == 1)
			return banned
		}, map[string]int{"moderation-reason": 1}}
	},
	"erase": func(site *apptest.Site, host *apptest.Client) attempt {
		event, player := host.Host(apptest.Object{"question": "Which club?"}), site.SignUp("Sara")
		event.As(player).Send("join", "answer", "Chess").OK()
		return attempt{player.Request(http.MethodDelete, "/v1/me", nil), player.ID, func() bool {
			erased := player.Get("/v1/me").Code() == protocol.Unauthenticated
			assert.Equal(site.T, erased, event.Entrants()[0].Status == protocol.EntrantWithdrawn)
			return erased
		}, map[string]int{"person": -1, "tournament-answer": -1}}
	},
}

func command(by *apptest.Client, event apptest.Tournament, action, field string, value any) *http.Request {
	return by.Request(http.MethodPost, "/v1/tournaments/"+event.ID+"/commands", apptest.Object{"type": action, field: value})
}

func hasSignIn(site *apptest.Site, player *apptest.Client) bool {
	listed := contains(player.Get("/v1/me/sign-ins"), "recovery")
	assert.Equal(site.T, listed, contains(player.Get("/v1/me"), `"signed_in":true`))
	return listed
}

func TestARequestThatIsKilledAtAnyWriteHappensWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	server := apptest.StartProcess(t)
	moderator := server.SignUp("Moderator")
	require.NoError(t, (&operator.AddModerator{OnPlayer: operator.OnPlayer{Player: moderator.ID, Installation: folder(server.Data)}}).Run(t.Context()))
	var checks []func(vault []string)
	for name, prepare := range requests {
		for write, killed := 1, true; killed; write++ {
			one := prepare(server.Site, moderator)
			want := countIn(readVault(t, server), one.subject)
			if killed = killAt(t, server, write, one.request); !killed {
				t.Logf("%s: killed at each of %d writes", name, write-1)
				require.Greater(t, write, 2, name)
			}
			checks = append(checks, func(vault []string) {
				happened := one.happened()
				assert.True(t, happened || killed, name)
				for bucket, count := range one.leaves {
					if happened {
						want[bucket] += count
					}
				}
				maps.DeleteFunc(want, func(_ string, count int) bool { return count == 0 })
				assert.Equal(t, want, countIn(vault, one.subject), "%s, killed at write %d, has happened: %v", name, write, happened)
			})
		}
	}
	var vault []string
	apptest.Until(t, "all is swept, and every effect is done", func() bool {
		vault = readVault(t, server)
		return !slices.ContainsFunc(vault, func(value string) bool {
			return strings.HasPrefix(value, "staged.") || strings.HasPrefix(value, "reactor-task.")
		})
	})
	for _, check := range checks {
		check(vault)
	}
	for _, value := range vault {
		if parts := strings.Split(value, "."); strings.HasPrefix(parts[0], "tournament-") {
			moderator.Get("/v1/tournaments/" + parts[1]).OK()
		}
	}
}

// countIn leaves out the stages and tasks, and the account's value, which any change may create.
func countIn(vault []string, subject string) map[string]int {
	counts := map[string]int{}
	for _, value := range vault {
		bucket, _, _ := strings.Cut(value, ".")
		if strings.Contains(value, subject) && !slices.Contains([]string{"staged", "reactor-task", "account", "season", "budget"}, bucket) {
			counts[bucket]++
		}
	}
	return counts
}

// readVault gives each value as BUCKET.KEY.VALUE.
func readVault(t *testing.T, server *apptest.Child) (values []string) {
	conn, err := bus.Connect(bus.Options{InProcess: embedded.DataFolder(server.Data)})
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.Store().Scan(t.Context(), "", 0, func(message bus.Message) error {
		values = append(values, strings.TrimPrefix(message.Subject, "kv.")+"."+string(message.Data))
		return nil
	}))
	return values
}

// killAt sends a request, and kills the server as its NATS gets so many writes. It says false if there were fewer.
func killAt(t *testing.T, server *apptest.Child, write int, request *http.Request) bool {
	watcher, err := nats.Connect("", nats.InProcessServer(embedded.DataFolder(server.Data)), nats.NoReconnect())
	require.NoError(t, err)
	defer watcher.Close()
	var seen atomic.Int64
	pid := server.PID()
	for _, subjects := range []string{"kv.>", "cmd.>", "sys.*.game.*", "sys.*.tournament.*", "sys.*.moderation.*", "evt.>"} {
		_, err := watcher.Subscribe(subjects, func(msg *nats.Msg) {
			if !bytes.Contains(msg.Data, []byte(`"sweep"`)) && seen.Add(1) == int64(write) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		})
		require.NoError(t, err)
	}
	require.NoError(t, watcher.Flush())
	if response, err := http.DefaultClient.Do(request); err == nil {
		_ = response.Body.Close()
	}
	// The watcher may hear of a write after the answer has come. A kill then still falls among its effects.
	if watcher.Flush() == nil {
		heardAll := make(chan struct{})
		if watcher.Barrier(func() { close(heardAll) }) == nil {
			<-heardAll
		}
	}
	// From here on nothing more is killed.
	killed := seen.Add(math.MinInt32)-math.MinInt32 >= int64(write)
	if killed {
		server.Restart()
	}
	return killed
}
