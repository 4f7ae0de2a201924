package jsonfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/tools/jsonfile"
)

func TestCleanDropsOnlyEmptyFractions(t *testing.T) {
	clean, err := jsonfile.Clean([]byte(`{"a":[3.0,-10.00,2.5,1.0e2,"1.0"],"b":{"a":0.0}}`))
	require.NoError(t, err)
	assert.Equal(t, `{"a":[3  ,-10   ,2.5,1.0e2,"1.0"],"b":{"a":0  }}`, string(clean))

	_, err = jsonfile.Clean([]byte("[{\"a\":1,\n\"A\":2}]"))
	assert.EqualError(t, err, `line 2: the field "A" is given twice`)
}
