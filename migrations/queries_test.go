package migrations_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var generatedQuery = regexp.MustCompile("(?s)= `(-- name: (\\w+) .*?)\n`\n")

// sqlc checks the names in a query, but neither the types of its expressions nor the grants.
func TestEachServiceCanRunItsNamedQueries(t *testing.T) {
	db := setup(t)
	for service, conn := range map[string]*pgx.Conn{"write-service": db.writer, "read-service": db.reader} {
		files, err := filepath.Glob(filepath.Join("..", service, "internal/store/queries/*.sql.go"))
		require.NoError(t, err)
		require.NotEmpty(t, files)
		for _, file := range files {
			code, err := os.ReadFile(file)
			require.NoError(t, err)
			assert.False(t, bytes.Contains(code, []byte("interface{}")), "%s has a parameter or a column that needs a cast", file)
			found := generatedQuery.FindAllStringSubmatch(string(code), -1)
			require.NotEmpty(t, found, file)
			for _, query := range found {
				plan, err := conn.Prepare(t.Context(), query[2], "EXPLAIN "+query[1])
				if err == nil {
					_, err = conn.Exec(t.Context(), query[2], make([]any, len(plan.ParamOIDs))...)
				}
				assert.NoError(t, err, "%s in %s", query[2], file)
			}
		}
	}
}
