// Command gateway runs that one role against a NATS server.
package main

import (
	"hellapagos/internal/app"
	"hellapagos/internal/app/gatewayrole"
)

func main() { app.Main("gateway", "Serves the page and the API.", &gatewayrole.Command{}) }
