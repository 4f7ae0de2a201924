// Command projector runs that one role against a NATS server.
package main

import (
	"hellapagos/internal/app"
	"hellapagos/internal/app/projectorrole"
)

func main() { app.Main("projector", "Folds the log into views and lists.", &projectorrole.Command{}) }
