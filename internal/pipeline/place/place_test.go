package place_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/place"
)

func TestABadPlaceNamesItsFault(t *testing.T) {
	for _, bad := range []struct{ address, key, endpoint, cause string }{
		{"gs://backups", "key", "http://127.0.0.1:1", "neither a folder nor"},
		{"s3:/backups", "key", "http://127.0.0.1:1", "neither a folder nor"},
		{"s3://", "key", "http://127.0.0.1:1", "Bucket name"},
		{"s3://backups", "", "http://127.0.0.1:1", "AWS_ACCESS_KEY_ID"},
		{"s3://backups", "key", "127.0.0.1:1", "AWS_ENDPOINT_URL"},
		{"s3://backups", "key", "http://127.0.0.1:1/backups", "AWS_ENDPOINT_URL"},
	} {
		t.Setenv("AWS_ACCESS_KEY_ID", bad.key)
		t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
		t.Setenv("AWS_ENDPOINT_URL_S3", bad.endpoint)
		_, err := place.At(bad.address)
		assert.ErrorContains(t, err, bad.cause, bad)
	}
	t.Setenv("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:1")
	for file, want := range map[string]string{"s3://backups/a.zip": "s3://backups", "s3://backups/club/a.zip": "s3://backups/club", "a.zip": "."} {
		holder, name, err := place.Holding(file)
		require.NoError(t, err)
		assert.Equal(t, []string{want, "a.zip"}, []string{holder.String(), name})
	}
}
