package migrations_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var scanOfHistory = regexp.MustCompile(`Seq Scan on (transfers|ledger_entries|ledger_transactions|audit_records|statement_lines|uploaded_lines|notified_transfers|voucher\w+|service_requests|transfer_keys|entry_ranges)(_\d+)?\b`)

// A query that reads a whole table is fast in every other test, whose tables are small. With sequential
// scans switched off, as the services have them, a plan has one only if no index can serve the query.
func TestNoQueryReadsAllOfHistory(t *testing.T) {
	plans := plansOfQueries(t)
	for name, plan := range plans {
		assert.Empty(t, scanOfHistory.FindString(plan), name)
	}

	// Another of these tables' indexes could serve each of these too, by reading all of an account's history.
	for name, index := range map[string]string{
		"ListVoucherPlaces": "vouchers_by_time", "ListVoucherPlacesOfAccount": "voucher_legs_by_time", "ListVoucherPlacesWithMetadata": "voucher_metadata_by_value",
		"ListVouchersPostedTo": "one_leg_for_each_entry", "history.sql": "one_leg_for_each_entry",
	} {
		assert.Contains(t, plans[name], index, name)
		if strings.HasPrefix(name, "ListVoucherPlaces") {
			assert.NotContains(t, plans[name], "Sort", name)
		}
	}
}

// plansOfQueries returns the plans that a service makes while its tables are empty, and may then keep.
func plansOfQueries(t *testing.T) map[string]string {
	db, plans := setup(t), map[string]string{}
	_, err := db.writer.Exec(t.Context(), `SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off`)
	require.NoError(t, err)
	queries := map[string]string{}
	for _, file := range storeFiles(t, "queries/*.sql.go") {
		for _, found := range generatedQuery.FindAllStringSubmatch(file, -1) {
			queries[found[2]] = found[1]
		}
	}
	maps.Copy(queries, storeFiles(t, "matching/*.sql"))
	history, err := os.ReadFile("../read-service/internal/store/ledger/history.sql")
	require.NoError(t, err)
	queries["history.sql"] = string(history)

	for name, query := range queries {
		prepared, err := db.writer.Prepare(t.Context(), "planned", query)
		require.NoError(t, err, name)
		execute := "EXPLAIN EXECUTE planned"
		if count := len(prepared.ParamOIDs); count > 0 {
			execute += fmt.Sprintf("(%sNULL)", strings.Repeat("NULL, ", count-1))
		}
		rows, _ := db.writer.Query(t.Context(), execute, pgx.QueryExecModeSimpleProtocol)
		plan, err := pgx.CollectRows(rows, pgx.RowTo[string])
		require.NoError(t, err, name)
		plans[name] = strings.Join(plan, "\n")
		require.NoError(t, db.writer.Deallocate(t.Context(), "planned"))
	}
	return plans
}

// storeFiles returns the text of some of the write service's files, by name.
func storeFiles(t *testing.T, pattern string) map[string]string {
	paths, err := filepath.Glob(filepath.Join("../write-service/internal/store", pattern))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	files := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		files[filepath.Base(path)] = string(text)
	}
	return files
}
