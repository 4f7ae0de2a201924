// Command hellapagos runs the whole service in one process, and holds the command-line tools.
package main

import (
	"os"

	"hellapagos/internal/app"
	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/standalone"
)

type commands struct {
	Serve    standalone.Serve `cmd:"" help:"Run the whole service, on an embedded NATS server."`
	Referee  refereeCommand   `cmd:"" help:"Play scenarios through the rules, and print a line of JSON for each."`
	Verify   verifyCommand    `cmd:"" help:"Check a game's record, offline."`
	Simulate simulateCommand  `cmd:"" help:"Play bots against each other, and print their win rates."`
	Smoke    smokeCommand     `cmd:"" help:"Play a short game on a running site, and say which step fails."`

	Erase     operator.Erase     `cmd:"" help:"Erase a player's name and chat, and revoke their tokens."`
	Ban       operator.Ban       `cmd:"" help:"Shut a player out."`
	Unban     operator.Unban     `cmd:"" help:"Lift a player's ban."`
	Moderator operator.Moderator `cmd:"" help:"Say who may use the moderators' page."`
	Reports   operator.Reports   `cmd:"" help:"Print players' reports of each other, newest first."`

	Log       operator.Log       `cmd:"" group:"Storage" help:"Print a game's history."`
	Check     operator.Check     `cmd:"" group:"Storage" help:"Read everything stored, and name what is damaged or missing."`
	HealNode  operator.HealNode  `cmd:"" group:"Storage" help:"Set a stopped NATS node's damaged streams aside, so that it fetches them from its cluster."`
	WatchNode operator.WatchNode `cmd:"" group:"Storage" help:"Check a running NATS node's files each day, and serve the result as a metric."`
	Backup    operator.Backup    `cmd:"" group:"Storage" help:"Copy an installation to a file, running or not."`
	Restore   operator.Restore   `cmd:"" group:"Storage" help:"Fill an empty installation from a backup."`
	Rebuild   operator.Rebuild   `cmd:"" group:"Storage" help:"Throw every read model away, and fold it again from the log."`
	Prune     operator.Prune     `cmd:"" group:"Storage" help:"Free the disk of old games, and keep their results."`
	Budget    operator.Budget    `cmd:"" group:"Storage" help:"Raise the storage budget of a player or a network."`
	Format    operator.Format    `cmd:"" group:"Storage" help:"Show the stored format, and which running processes read it."`
}

// ProvideConsole is called by kong, for the commands whose Run takes a console.
func (*commands) ProvideConsole() (operator.Console, error) {
	return operator.Console{Stdout: os.Stdout, Stderr: os.Stderr}, nil
}

func main() {
	app.Main("hellapagos", "A survival board game of secret choices and votes.", &commands{})
}
