package main

import (
	"errors"
	"fmt"

	"hellapagos/internal/tools/referee"
)

type refereeCommand struct {
	Files []string `arg:"" name:"file" help:"Scenarios, as docs/players/rules.md describes them. - is standard input."`
}

// Run plays every file, also after one that is illegal.
func (c *refereeCommand) Run() error {
	var failures []error
	for _, path := range c.Files {
		failures = append(failures, playScenario(path))
	}
	return errors.Join(failures...)
}

func playScenario(path string) error {
	scenario, err := readInput(path)
	if err != nil {
		return err
	}
	result, err := referee.Play(scenario)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	_, err = fmt.Printf("%s\n", result)
	return err
}
