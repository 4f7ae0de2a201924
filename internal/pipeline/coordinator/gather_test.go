package coordinator

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGatheringEndsThoughWritesKeepComing(t *testing.T) {
	var g gathering
	g.wrote()
	g.begin()
	assert.False(t, g.goesOn(), "a lone write holds up nobody")

	g.wrote()
	g.wrote()
	g.begin()
	for range 2 {
		assert.True(t, g.goesOn())
		g.answered()
		g.wrote()
	}
	assert.False(t, g.goesOn())
}
