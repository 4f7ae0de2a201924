// Command coordinator runs that one role against a NATS server.
package main

import (
	"hellapagos/internal/app"
	"hellapagos/internal/app/coordinatorrole"
)

func main() {
	app.Main("coordinator", "Folds commands into the log, and runs the clocks.", &coordinatorrole.Command{})
}
