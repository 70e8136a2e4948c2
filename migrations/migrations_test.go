package migrations_test

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/migrations"
)

func TestMigratorsAtOnceApplyEachScriptOnce(t *testing.T) {
	t.Parallel()
	url := testbed.NewEmptyDatabase(t).OwnerURL
	scripts, err := fs.Glob(os.DirFS("sql"), "*.sql")
	require.NoError(t, err)

	applied, errs := make([][]string, 3), make([]error, 3)
	var migrators sync.WaitGroup
	for i := range applied {
		migrators.Go(func() { applied[i], errs[i] = migrations.Up(t.Context(), url) })
	}
	migrators.Wait()
	require.NoError(t, errors.Join(errs...))
	assert.ElementsMatch(t, scripts, slices.Concat(applied...))

	again, err := migrations.Up(t.Context(), url)
	require.NoError(t, err)
	assert.Empty(t, again)
}

func TestABadURLIsNotQuoted(t *testing.T) {
	t.Parallel()
	_, err := migrations.Up(t.Context(), "postgres://owner:hunter2@127.0.0.1:port/bank")
	require.ErrorContains(t, err, "postgres://user:password@host:port/database")
	assert.NotContains(t, err.Error(), "hunter2")

	_, err = migrations.Up(t.Context(), "postgres://owner:hunter2@127.0.0.1/bank?sslmode=verify-full&sslrootcert=/missing/ca.pem")
	require.ErrorContains(t, err, "/missing/ca.pem")
	assert.NotContains(t, err.Error(), "hunter2")
}
