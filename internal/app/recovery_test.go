package app_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/projectorrole"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/broadcast"
)

func backingUpTo(place string, every, keep time.Duration) func(*standalone.Serve) {
	return func(flags *standalone.Serve) {
		flags.BackupFlags = projectorrole.BackupFlags{BackupTo: place, BackupEvery: every, BackupKeep: keep}
	}
}

func awaitFiles(t *testing.T, count int, pattern ...string) (files []string) {
	t.Helper()
	apptest.Until(t, "the files are there", func() bool {
		files, _ = filepath.Glob(filepath.Join(pattern...))
		return len(files) >= count
	})
	return files
}

func restored(t *testing.T, file, revocations string) (data, said string) {
	t.Helper()
	var console strings.Builder
	restore := &operator.Restore{File: file, Revocations: revocations, Installation: folder(apptest.DataFolder(t))}
	require.NoError(t, restore.Run(t.Context(), operator.Console{Stdout: &console, Stderr: &console}))
	return restore.Data, console.String()
}

// It follows docs/operators/recovery.md.
func TestALostMachineComesBackAndRevivesNobody(t *testing.T) {
	t.Parallel()
	site, place := apptest.Start(t), t.TempDir()
	clients := map[string]*apptest.Client{}
	for _, name := range []string{"host", "helper", "erased", "robbed", "banned", "pardoned", "dismissed", "offline"} {
		clients[name] = site.SignUp(name)
	}
	host, robbed := clients["host"], clients["robbed"]
	site.Moderate(sanction.AddModerator, host)
	site.Moderate(sanction.AddModerator, clients["dismissed"])
	site.Moderate(sanction.Ban, clients["pardoned"])
	stolenCode, removedCode := recoveryCode(robbed), recoveryCode(host)

	stolenKey, _ := robbed.Key(protocol.ScopePlay)
	revokedKey, revokedKeyID := host.Key(protocol.ScopeOrganise)
	keptKey, _ := host.Key(protocol.ScopeRead)

	plan := apptest.Swiss(1, 3)
	plan["caster_delay"], plan["options"] = 60, object{"max_rounds": 1}
	cup := host.Host(plan)
	entrants := []*apptest.Client{site.SignUp("Ana"), site.SignUp("Bo"), site.SignUp("Cy")}
	for _, entrant := range entrants {
		cup.As(entrant).Send("join").OK()
	}
	cup.Send("start").OK()
	apptest.Until(t, "the table is seated", func() bool { return len(cup.Tables()) == 1 })
	game := cup.Tables()[0].Game
	apptest.Until(t, "its game exists", func() bool { return host.Get("/v1/games/"+game).Code() != protocol.NotFound })
	var revokedLink, keptLink broadcast.Link
	cup.Post("/caster-links", nil).Expect(http.StatusCreated).Into(&revokedLink)
	cup.Post("/caster-links", nil).Expect(http.StatusCreated).Into(&keptLink)
	next := host.Host(apptest.Swiss(1, 3))
	next.Post("/roster", "name\nAnna\n").OK()
	next.Send("add_organiser", "player", clients["helper"].ID).OK()
	leakedLink := next.Entrants()[0].Code
	// Nothing happens in that tournament which its webhook wants.
	var leakedHook protocol.WebhookCreated
	next.Post("/webhooks", object{"url": "https://localhost/hook", "types": []string{"finished"}}).Expect(http.StatusCreated).Into(&leakedHook)

	backingUpTo(place, time.Hour, time.Hour)(&site.Flags)
	site.Restart()
	backup := awaitFiles(t, 1, place, "*.zip")[0]

	require.NoError(t, site.Stop())
	require.NoError(t, (&operator.Ban{OnPlayer: operator.OnPlayer{Player: clients["offline"].ID, Installation: folder(site.Flags.Data)}}).Run(t.Context()))
	site.Restart()
	clients["erased"].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	recoveryCode(robbed)
	newDevice := site.Spectator()
	robbed.Post("/v1/me/sign-out-others", nil).OK().Into(newDevice)
	host.Do(http.MethodDelete, "/v1/me/sign-ins/recovery", nil).Expect(http.StatusNoContent)
	require.NoError(t, site.Reports.Act(t.Context(), host.ID, moderation.Action{Type: sanction.Ban, Player: clients["banned"].ID, Reason: "Rude words"}))
	host.Do(http.MethodDelete, "/v1/me/keys/"+revokedKeyID, nil).Expect(http.StatusNoContent)
	site.Moderate(sanction.Unban, clients["pardoned"])
	site.Moderate(sanction.Ban, entrants[0])
	site.Moderate(sanction.Unban, entrants[0])
	site.Moderate(sanction.RemoveModerator, clients["dismissed"])
	host.Do(http.MethodDelete, "/v1/tournaments/"+cup.ID+"/caster-links/1", nil).Expect(http.StatusNoContent)
	next.Send("reissue_link", "entrant", 1).OK()
	next.Send("remove_organiser", "player", clients["helper"].ID).OK()
	next.Send("reset_recovery").OK()
	host.Do(http.MethodDelete, "/v1/tournaments/"+next.ID+"/webhooks/"+leakedHook.ID, nil).Expect(http.StatusNoContent)
	require.NoError(t, site.Reports.Act(t.Context(), host.ID, moderation.Action{Type: sanction.Unlist, Tournament: next.ID, Reason: "Rude name"}))
	newLink := next.Entrants()[0].Code
	apptest.Until(t, "nothing waits to be listed", func() bool {
		_, err := vault.NewBucket(site.Bus, "reactor-task").Last(t.Context(), "*.*.*.*.list-revocation")
		return errors.Is(err, bus.ErrNotFound)
	})
	listed := awaitFiles(t, 16, place, "revocations", "*", "*.json")
	for _, file := range listed {
		entry, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.NotContains(t, string(entry), "Rude")
	}

	// The second time, the list also has what the first restored site has added.
	for range 2 {
		require.NoError(t, site.Stop())
		var said string
		site.Flags.Data, said = restored(t, backup, "")
		assert.Contains(t, said, "Applied the revocations")
		site.Restart()

		assert.Equal(t, "erased", reasonOf(clients["erased"].Get("/v1/me").Expect(http.StatusUnauthorized)))
		for _, client := range []*apptest.Client{robbed, stolenKey, revokedKey} {
			client.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
		}
		for _, client := range []*apptest.Client{newDevice, keptKey, clients["pardoned"], entrants[0]} {
			client.Get("/v1/me").OK()
		}
		for _, client := range []*apptest.Client{clients["banned"], clients["offline"]} {
			client.Get("/v1/me").Refused(http.StatusForbidden, protocol.Banned)
		}
		for _, code := range []string{stolenCode, removedCode} {
			recoverBy(site, code).Refused(http.StatusForbidden, protocol.Forbidden)
		}
		clients["dismissed"].Get("/v1/moderation/log").Expect(http.StatusForbidden)
		assert.Equal(t, 1, strings.Count(string(host.Get("/v1/moderation/log").OK().Body), `"remove_moderator"`))
		for secret, mayPin := range map[string]bool{revokedLink.Secret: false, keptLink.Secret: true} {
			var desk broadcast.Desk
			site.Spectator().Do(http.MethodGet, "/v1/tournaments/"+cup.ID+"/desk", nil, broadcast.LinkHeader, secret).Into(&desk)
			assert.Equal(t, mayPin, desk.MayPin)
		}
		assert.NotContains(t, string(next.Get("/webhooks").OK().Body), leakedHook.ID)
		next.As(clients["helper"]).Get("/entrants").Expect(http.StatusForbidden)
		next.As(newDevice).Post("/recover", object{"code": next.RecoveryCode}).Refused(http.StatusForbidden, protocol.Forbidden)
		next.As(newDevice).Post("/claim", object{"code": leakedLink}).Refused(http.StatusForbidden, protocol.Forbidden)
		next.As(newDevice).Post("/claim", object{"code": newLink}).OK()
		listed = awaitFiles(t, len(listed)+1, place, "revocations", "*", "*.json")
	}
	site.Finish(game, entrants...)
	cup.Await(apptest.Over)
	require.NoError(t, (&operator.Check{Installation: folder(site.Flags.Data)}).Run(t.Context(), quiet))

	moved := filepath.Join(t.TempDir(), "moved.zip")
	require.NoError(t, os.Rename(backup, moved))
	_, said := restored(t, moved, "")
	assert.Contains(t, said, "No revocation was applied")
	refused := &operator.Restore{File: moved, Revocations: t.TempDir(), Installation: folder(filepath.Join(t.TempDir(), "untouched"))}
	require.ErrorContains(t, refused.Run(t.Context(), quiet), "there is no list of revocations")
	refused.Revocations = place
	require.NoError(t, os.WriteFile(listed[0], []byte("{"), 0o600))
	require.ErrorContains(t, refused.Run(t.Context(), quiet), filepath.Base(listed[0]))
	assert.NoDirExists(t, refused.Data)

	// This entry can be read, and stops the restore only once others have been applied.
	unknown := fmt.Sprintf(`{"log": {"kind": "moderation", "id": "someone"}, "at": %q, "type": "acted", "event": {"action": "unknown"}}`, time.Now().Format(time.RFC3339))
	require.NoError(t, os.Remove(listed[0]))
	require.NoError(t, os.WriteFile(listed[len(listed)-1], []byte(unknown), 0o600))
	require.ErrorContains(t, refused.Run(t.Context(), quiet), "apply the revocation")
	unfinished := site.Flags
	unfinished.Data = refused.Data
	_, err := unfinished.Start(t.Context(), io.Discard)
	require.ErrorContains(t, err, "a restore has not finished")
	require.NoError(t, os.Remove(listed[len(listed)-1]))
	require.NoError(t, refused.Run(t.Context(), quiet))
}

func TestASeriesDoesNotCopyARemovedWebhookAgainAfterARestore(t *testing.T) {
	t.Parallel()
	site, place := apptest.Start(t), t.TempDir()
	host := site.SignUp("host")
	first := host.Host(object{
		"stages": []object{{"format": "swiss", "rounds": 1}}, "options": object{"max_rounds": 1},
		"starts_at": time.Now().Add(time.Hour), "repeat": object{"every": "week", "zone": "UTC"},
	})
	for _, path := range []string{"/leaked", "/kept"} {
		// Neither is ever sent anything, as nothing is cancelled.
		first.Post("/webhooks", object{"url": "https://localhost" + path, "types": []string{"cancelled"}}).Expect(http.StatusCreated)
	}
	first.Send("add_bots", "count", 3).OK()
	backingUpTo(place, time.Hour, time.Hour)(&site.Flags)
	site.Restart()
	backup := awaitFiles(t, 1, place, "*.zip")[0]

	next := first
	playUntilCopied := func(count int) []protocol.Webhook {
		first.Send("start").OK()
		next.ID = first.Await(func(seen protocol.Tournament) bool { return seen.RepeatedAs != "" }).RepeatedAs
		var list protocol.WebhookList
		apptest.Until(t, "the webhooks are copied", func() bool {
			next.Get("/webhooks").OK().Into(&list)
			return len(list.Webhooks) >= count
		})
		return list.Webhooks
	}
	copies := playUntilCopied(2)
	host.Do(http.MethodDelete, "/v1/tournaments/"+next.ID+"/webhooks/"+copies[0].ID, nil).Expect(http.StatusNoContent)
	awaitFiles(t, 1, place, "revocations", "*", "*.json")

	require.NoError(t, site.Stop())
	site.Flags.Data, _ = restored(t, backup, "")
	site.Restart()
	assert.Equal(t, copies[1].ID, playUntilCopied(1)[0].ID)
}

func TestABackupExpiresOnlyOnceANewerOneIsWhole(t *testing.T) {
	t.Parallel()
	place := t.TempDir()
	others := []string{filepath.Join(place, "friday.zip"), filepath.Join(place, "hellapagos-20200101T000000Z-othersite.zip")}
	for _, file := range others {
		require.NoError(t, os.WriteFile(file, nil, 0o600))
	}
	site := apptest.Start(t, backingUpTo(place, time.Second, time.Second))
	lastGood := func() float64 {
		families, err := site.Telemetry.Registry.Gather()
		require.NoError(t, err)
		for _, family := range families {
			if family.GetName() == "hellapagos_last_backup_timestamp_seconds" {
				return family.GetMetric()[0].GetGauge().GetValue()
			}
		}
		return -1
	}
	assert.Zero(t, lastGood())
	site.SignUp("Ana")
	apptest.Until(t, "the metric tells of a backup", func() bool { return lastGood() > 0 })

	keyFile := filepath.Join(site.Flags.Data, standalone.TokenKeyFile)
	require.NoError(t, os.Rename(keyFile, keyFile+".aside"))
	apptest.Until(t, "backups have failed for longer than one is kept", func() bool { return strings.Count(site.Logs.String(), "a backup failed") >= 2 })
	left, _ := filepath.Glob(filepath.Join(place, "*.zip"))
	require.Greater(t, len(left), len(others))
	require.NoError(t, os.Rename(keyFile+".aside", keyFile))
	apptest.Until(t, "the last good one has expired", func() bool {
		_, err := os.Stat(left[len(left)-1])
		return err != nil
	})
	assert.Subset(t, awaitFiles(t, 3, place, "*.zip"), others)
}
