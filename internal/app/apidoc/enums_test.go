package apidoc

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachEnumHasItsTypesConstants(t *testing.T) {
	sources, err := filepath.Glob("../../protocol/*.go")
	require.NoError(t, err)
	constant, declared := regexp.MustCompile(`(?m)^(?:\t|const )\w+ +(\w+) += "(\w+)"`), map[string][]string{}
	for _, source := range sources {
		text, err := os.ReadFile(source)
		require.NoError(t, err)
		for _, match := range constant.FindAllStringSubmatch(string(text), -1) {
			declared[match[1]] = append(declared[match[1]], match[2])
		}
	}
	for of, values := range enums {
		assert.ElementsMatch(t, declared[of.Name()], strings.Fields(values), of.Name())
	}
}
