package tables

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// refusedCredits is the condition of the index of that name, and says what transfer.Transfer.RefusedCredit does.
var refusedCredits = CustomerTransfers{`status = 'FAILED' AND (rail = 'incoming' OR rail = 'internal'
	AND steps -> -1 ->> 'reason' IN ('recipient_not_found', 'account_inactive', 'currency_mismatch', 'balance_overflow'))
	AND destination_account_number = $1`}

// ListRefusedCredits returns the credits that were refused for an account number, whether
// or not an account has it. They are those that come before a time and id, newest first.
func ListRefusedCredits(ctx context.Context, db postgres.Querier, number string, beforeTime time.Time, beforeID id.Transfer, limit int) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, refusedCredits.page(), number, beforeTime, beforeID, limit)
}
