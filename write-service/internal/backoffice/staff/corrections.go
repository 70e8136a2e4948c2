package staff

import (
	"cmp"
	"context"
	"errors"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

const longestReason = 500

// DoneOrRequested is the result of a command that one operator may only sometimes carry out alone.
type DoneOrRequested[Result any] struct {
	Done      *Result           // nil if a second operator has to approve
	Requested opsmodel.Approval // what then waits for them
}

func (s Services) requestAdjustment(ctx context.Context, act audit.Act, r Request[opsmodel.Adjustment]) (opsmodel.Approval, error) {
	direction := *cmp.Or(r.Body.Direction, new(opsmodel.DirectionCredit))
	var checks problem.Checks
	checks.Field("amount", transfer.CheckAmount(r.Body.Amount))
	if !direction.Valid() {
		checks.Field("direction", errors.New("must be credit or debit"))
	}
	return s.requestCorrection(ctx, act, r.Key, checks, approval.Request{
		Kind: approval.Adjustment, Account: id.Account(act.Object.ID), Direction: ledger.Direction(direction), Amount: r.Body.Amount, Reason: r.Body.Reason,
	})
}

func (s Services) requestReversal(ctx context.Context, act audit.Act, r Request[opsmodel.Reversal]) (opsmodel.Approval, error) {
	return s.requestCorrection(ctx, act, r.Key, problem.Checks{}, approval.Request{
		Kind: approval.Reversal, Transfer: id.Transfer(act.Object.ID), Reason: r.Body.Reason,
	})
}

func (s Services) requestResolution(ctx context.Context, act audit.Act, r Request[opsmodel.Resolution]) (opsmodel.Approval, error) {
	var checks problem.Checks
	if !r.Body.Outcome.Valid() {
		checks.Field("outcome", errors.New("must be posted, failed or returned"))
	}
	if r.Body.Attempt < 0 || r.Body.Attempt > 2 {
		checks.Field("attempt", errors.New("must be 1 or 2"))
	}
	return s.requestCorrection(ctx, act, r.Key, checks, approval.Request{
		Kind: approval.Resolution, Transfer: id.Transfer(act.Object.ID),
		Outcome: approval.Outcome(r.Body.Outcome), Attempt: r.Body.Attempt, Reason: r.Body.Reason,
	})
}

// requestCorrection stores a request to move money, if checkCorrection accepts it.
func (s Services) requestCorrection(ctx context.Context, act audit.Act, key Key, checks problem.Checks, asked approval.Request) (opsmodel.Approval, error) {
	if err := checkCorrection(key, checks, asked); err != nil {
		return opsmodel.Approval{}, err
	}
	return s.storeRequest(ctx, act, key, asked)
}

// checkCorrection accepts a request to move money that has a key and a reason, and has passed its own checks.
func checkCorrection(key Key, checks problem.Checks, asked approval.Request) error {
	checks.Require("Idempotency-Key", key.Text != "")
	checks.Field("reason", typed.CheckLine(asked.Reason, longestReason))
	return checks.Err()
}

// storeRequest stores a request for a second operator to decide.
func (s Services) storeRequest(ctx context.Context, act audit.Act, key Key, asked approval.Request) (opsmodel.Approval, error) {
	stored, replayed, err := s.Requests.Request(ctx, act, key.Text, asked)
	if err != nil {
		return opsmodel.Approval{}, err
	}
	if replayed {
		key.noteReplay()
	}
	return s.approvalView(stored, id.Operator(act.Actor), true), nil
}

// optionalReason checks the reason of a request that need not give one.
func optionalReason(checks *problem.Checks, reason *string) string {
	if reason == nil {
		return ""
	}
	checks.Field("reason", typed.CheckLine(*reason, longestReason))
	return *reason
}
