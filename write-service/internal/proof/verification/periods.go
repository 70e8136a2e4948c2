package verification

import (
	"context"
	"fmt"

	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/periods"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// checkPeriods checks what no seal covers: which partition a row is in, and which periods are detached.
// A row in the wrong partition would be left out of its account's history.
func (v Verifier) checkPeriods(ctx context.Context, _ *struct{}, r *Report) (more bool, err error) {
	strays, err := queries.On(v.Pool).ListPeriodsWithStrayRows(ctx)
	for _, period := range strays {
		r.find(Seals, fmt.Sprint("period ", period), "it has rows whose written_by is another period's")
	}
	if err != nil || v.period == 0 {
		return false, err
	}
	// Periods leave oldest first, so the record of the last to leave vouches for them all. It is in a period that is attached.
	last, err := audittrail.LastDone(ctx, v.Pool, periods.Object(v.period-1), periods.DetachAction, periods.AttachAction)
	if err == nil && last != periods.DetachAction {
		r.find(Seals, fmt.Sprint("period ", v.period-1), "it is said to be detached, and the audit trail does not say so; its rows have not been checked")
	}
	return false, err
}
