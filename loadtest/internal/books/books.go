// Package books checks a ledger from outside, in SQL that shares nothing with
// the service that wrote it.
package books

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
)

//go:embed faults.sql
var faultsSQL string

// Check returns an error that lists what is wrong with the books, if anything is.
func Check(ctx context.Context, ownerURL string) error {
	conn, err := pgx.Connect(ctx, ownerURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	faults, err := Faults(ctx, conn)
	if err == nil && len(faults) > 0 {
		return fmt.Errorf("the books are wrong:\n%s", strings.Join(faults, "\n"))
	}
	return err
}

// Faults lists what is wrong with the books. It reads one snapshot, so transfers may go on meanwhile.
func Faults(ctx context.Context, owner postgres.Querier) ([]string, error) {
	return postgres.All(ctx, owner, pgx.RowTo[string], faultsSQL)
}
