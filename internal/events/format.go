package events

import "errors"

// Format is the stored format that this release writes. It reads every earlier one.
const Format = 3

// ErrNewerFormat marks data that a later release wrote.
var ErrNewerFormat = errors.New("written in a newer format")
