// Command projector runs that one role against a NATS server.
package main

import (
	"hellapagos/internal/app"
	_ "hellapagos/internal/pipeline/projection/driver"
)

func main() { app.Main("projector", "Folds the log into views and lists.", &app.Projector{}) }
