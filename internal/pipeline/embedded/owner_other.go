//go:build !unix

package embedded

func returnToOwner(string) error { return nil }

// GiveToService has nothing to do where files take their folder's permissions.
func GiveToService(_, _ string) error { return nil }
