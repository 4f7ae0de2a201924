//go:build system && unix

package cluster_test

import (
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/ops/storage"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/place"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/rig"
)

// It follows "From a lost machine to a running site" in docs/operators/recovery.md.
func TestAClusterThatLostEveryDiskComesBackFromItsBucket(t *testing.T) {
	t.Parallel()
	options := withBucket(t, "lost", rig.Options{})
	cluster, conn := startCluster(t, options)
	site := &apptest.Site{T: t, URL: cluster.URLs()[0]}
	short := apptest.Object{"max_rounds": 1}
	old, players := site.Game(3, apptest.Object{"options": short})
	site.Finish(old, players...)
	replay := site.Spectator().Get("/v1/games/" + old + "/replay").OK().Body
	erased := site.SignUp("Zed")

	plan := apptest.Swiss(2, 3)
	plan["options"], plan["timers"] = short, apptest.Object{"choose": 600, "vote": 600, "board": 600}
	cup := site.SignUp("Host").Host(plan)
	for _, player := range players {
		cup.As(player).Send("join").OK()
	}
	cup.Send("start").OK()
	tableOf := func(round int) (game string) {
		apptest.Until(t, "the round's game exists", func() bool {
			if tables := cup.Tables(); len(tables) >= round {
				game = tables[slices.IndexFunc(tables, func(table protocol.TournamentTable) bool { return table.Round == round })].Game
			}
			return game != "" && site.Spectator().Get("/v1/games/"+game).Status == http.StatusOK
		})
		return game
	}
	first := tableOf(1)
	require.NoError(t, s3.Await(t.Context()))
	awaitArchived(t, conn, decider.GameKey(old))

	// Backups are turned on only now, so that the first is from mid-tournament.
	backups, err := place.At(inBucket("lost/backups"))
	require.NoError(t, err)
	list := func(folder string) []string {
		names, _ := backups.List(t.Context(), folder)
		return names
	}
	backupTo := "HELLAPAGOS_BACKUP_TO=" + backups.String()
	for _, projector := range cluster.Of(rig.Projector) {
		projector.Terminate()
		projector.AddEnv(backupTo)
	}
	require.NoError(t, cluster.Revive(t.Context()))
	apptest.Until(t, "a backup is made", func() bool { return len(list("")) > 0 })

	site.Finish(first, players...)
	awaitArchived(t, conn, decider.GameKey(first))
	erased.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	id, err := storage.SiteID(t.Context(), conn)
	require.NoError(t, err)
	apptest.Until(t, "the erasure is listed, beside the marker", func() bool { return len(list("revocations/"+id)) > 1 })

	conn.Close()
	cluster.Close()
	require.NoError(t, os.RemoveAll(cluster.Dir))

	options.TokenKey, options.ProjectorEnv = cluster.Secrets.TokenKey, append(options.ProjectorEnv, backupTo)
	options.BeforeRoles = func(cluster *rig.Cluster) {
		said := operate(t, cluster, "restore", backups.String()+"/"+slices.Max(list("")))
		assert.Contains(t, said, "Applied the revocations")
		assert.Contains(t, said, "Set aside 1 ")
	}
	cluster, conn = startCluster(t, options)
	site.URL = cluster.URLs()[1]

	erased.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	assert.JSONEq(t, string(replay), string(site.Spectator().Get("/v1/games/"+old+"/replay").OK().Body))
	require.NotEqual(t, protocol.PhaseOver, players[0].View(first).Phase, "the archive's later history is set aside")
	site.Finish(first, players...)
	site.Finish(tableOf(2), players...)
	cup.Await(apptest.Over)
	awaitArchived(t, conn, decider.GameKey(first))
	cup.RequireRecount()
	assert.Contains(t, operate(t, cluster, "check"), "Nothing is damaged or missing")
}
