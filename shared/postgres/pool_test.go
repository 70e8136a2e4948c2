package postgres

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAURLWithAMissingFileNamesItAndNotThePassword(t *testing.T) {
	t.Parallel()
	_, err := parse("postgres://bank:hunter2@127.0.0.1/bank?sslmode=verify-full&sslrootcert=/missing/ca.pem", "test")
	require.ErrorContains(t, err, "/missing/ca.pem")
	assert.NotContains(t, err.Error(), "hunter2")
}
