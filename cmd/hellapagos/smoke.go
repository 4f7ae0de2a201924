package main

import (
	"context"
	"errors"
	"os"
	"time"

	"hellapagos/internal/tools/smoke"
)

type smokeCommand struct {
	URL         string        `arg:"" name:"url" help:"The address that people use, such as https://play.example."`
	StepTimeout time.Duration `default:"30s" help:"The most that one step may take."`
}

// Run prints a line for each step.
func (c *smokeCommand) Run(ctx context.Context) error {
	if c.StepTimeout <= 0 {
		return errors.New("--step-timeout takes a time such as 30s")
	}
	return smoke.Run(ctx, c.URL, c.StepTimeout, os.Stdout)
}
