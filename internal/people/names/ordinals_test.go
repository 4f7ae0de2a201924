package names_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/people/names"
)

func TestOrdinalsNumberEachGroupOfNamesakes(t *testing.T) {
	assert.Equal(t, []int{1, 0, 1, 2, 0, 0, 2, 3}, names.Ordinals([]string{"Sara", "Omid", "علی", "SARA", "", "", "علي", "sara"}))
}
