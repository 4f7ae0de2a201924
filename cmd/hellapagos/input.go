package main

import (
	"fmt"
	"io"
	"os"
)

const maxInputMB = 256

// readInput reads a file, or standard input for "-".
func readInput(path string) ([]byte, error) {
	source := os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, maxInputMB<<20+1))
	if err == nil && len(data) > maxInputMB<<20 {
		return nil, fmt.Errorf("%s: the file is over %d MB", path, maxInputMB)
	}
	return data, err
}
