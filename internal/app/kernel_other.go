//go:build !linux

package app

func relaxTimers()  {}
func useHugePages() {}
