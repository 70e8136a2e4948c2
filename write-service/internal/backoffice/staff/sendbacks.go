package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func (s Services) requestSendBack(ctx context.Context, act audit.Act, r Request[opsmodel.Reversal]) (opsmodel.Approval, error) {
	return s.requestCorrection(ctx, act, r.Key, problem.Checks{}, approval.Request{
		Kind: approval.SendBack, Transfer: id.Transfer(act.Object.ID), Reason: r.Body.Reason,
	})
}

func (s Services) requestBreakSendBack(ctx context.Context, act audit.Act, r Request[opsmodel.BreakSendBack]) (opsmodel.Approval, error) {
	var checks problem.Checks
	if r.Body.BankCode != "" {
		checks.Field("bank_code", transfer.CheckBankCode(r.Body.BankCode))
	}
	return s.requestCorrection(ctx, act, r.Key, checks, approval.Request{
		Kind: approval.SendBack, Break: id.Break(act.Object.ID), BankCode: r.Body.BankCode, Reason: r.Body.Reason,
	})
}

// sendBacksWith returns the send-backs that have some keys, oldest first.
func (s Services) sendBacksWith(ctx context.Context, keys []transfer.Key) ([]opsmodel.SendBack, error) {
	found, err := tables.SendBacksWith(ctx, s.Pool, keys)
	return viewsOf(found, sendBackView), err
}

func sendBackView(t transfer.Transfer) opsmodel.SendBack {
	view := opsmodel.SendBack{TransferID: t.ID, Status: string(t.Status()), Amount: t.Amount, CreatedAt: t.CreatedAt.UTC()}
	if t.Status() == transfer.Failed {
		view.Reason = string(t.Reason())
	}
	return view
}
