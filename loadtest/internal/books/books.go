// Package books checks a ledger from outside, in SQL that shares nothing with
// the service that wrote it.
package books

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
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
	rows, _ := conn.Query(ctx, faultsSQL)
	faults, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err == nil && len(faults) > 0 {
		return fmt.Errorf("the books are wrong:\n%s", strings.Join(faults, "\n"))
	}
	return err
}
