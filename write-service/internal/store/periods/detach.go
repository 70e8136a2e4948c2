package periods

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
)

var (
	//go:embed needed.sql
	neededSQL string
	//go:embed kept.sql
	keptSQL string
	//go:embed named.sql
	namedSQL string
)

// Beside the transfers of kept.sql and named.sql, these rows stay when their period is detached. They are
// few, and later decisions rest on them: how often money was sent back, or who added a customer.
const (
	keptTransfers = `rail IN ('send_back', 'part_return', 'settlement', 'booking')`
	keptRecords   = `object_type NOT IN ('trf', 'ses', 'txn')`
)

// CheckNotNeeded fails, and says why, if any work that has yet to be done needs the period.
func (s *Session) CheckNotNeeded(ctx context.Context) error {
	reasons, err := postgres.All(ctx, s.conn, func(row pgx.CollectableRow) (string, error) {
		var reason, prefix string
		var example [16]byte
		if err := row.Scan(&reason, &prefix, &example); err != nil || prefix == "" {
			return reason, err
		}
		return fmt.Sprintf("%s, such as %s", reason, id.AppendBare([]byte(prefix), example)), nil
	}, neededSQL, s.Number)
	if err == nil && len(reasons) > 0 {
		err = fmt.Errorf("period %d is still needed: %s", s.Number, strings.Join(reasons, "; "))
	}
	return err
}

// Detach drops the period's rows, but for those that stay, in one commit with whatever record does.
func (s *Session) Detach(ctx context.Context, record func(pgx.Tx) error) error {
	return s.withStaging(ctx, func() error {
		for start, condition := range map[string]string{"transfers": keptTransfers, "audit": keptRecords} {
			t := s.table(start)
			if err := s.eachBlock(ctx, s.partition(live, t.Name), s.copyWhere(t, inBlocks+` AND `+condition)); err != nil {
				return err
			}
		}
		staged, err := s.Now(ctx)
		if err != nil {
			return err
		}
		if err := s.stageTransfers(ctx, keptSQL, s.Number); err != nil {
			return err
		}
		if err := s.stageNamedTransfers(ctx); err != nil {
			return err
		}
		return s.swap(ctx, Detached, staged, func() error {
			if err := s.CheckNotNeeded(ctx); err != nil {
				return err
			}
			return s.stageNamedTransfers(ctx) // a claim or a request may have come and ended in the meantime
		}, record)
	})
}

// stageNamedTransfers stages those of named.sql that have not been staged yet.
func (s *Session) stageNamedTransfers(ctx context.Context) error {
	return s.stageTransfers(ctx, `SELECT id FROM (`+namedSQL+`) wanted
		WHERE NOT EXISTS (SELECT FROM `+s.partition(staging, "transfers")+` staged WHERE staged.id = wanted.id)`, s.Number)
}

// KeptTransfersTo returns the transfers of detached periods that have stayed in the database, and name one of some account numbers.
// Their entries are gone, so only a reading of them all finds these.
func KeptTransfersTo(ctx context.Context, db postgres.Querier, numbers []string) ([]id.Transfer, error) {
	return postgres.All(ctx, db, pgx.RowTo[id.Transfer], `SELECT id FROM transfers WHERE period < first_attached_period() AND destination_account_number = ANY ($1)`, numbers)
}
