// Command hellapagos runs the whole service in one process, and holds the command-line tools.
package main

import "hellapagos/internal/app"

type commands struct {
	Serve app.Serve `cmd:"" help:"Run the whole service, on an embedded NATS server."`
}

func main() {
	app.Main("hellapagos", "A survival board game of secret choices and votes.", &commands{})
}
