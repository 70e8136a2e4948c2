package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/timeline"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func (s Services) cancelTransfer(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Transfer, error) {
	t, err := tables.FindTransfer(ctx, s.Pool, id.Transfer(act.Object.ID))
	if err != nil {
		return opsmodel.Transfer{}, err
	}
	cancel := &payment.OperatorCancel{Act: act, About: t}
	cancelled, err := groupcommit.Do(ctx, s.Committer, cancel)
	if err != nil {
		return opsmodel.Transfer{}, err
	}
	return transferView(cancelled, true), nil
}

func (s Services) resumeInquiries(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Transfer, error) {
	resume := &clearing.ResumeInquiries{Act: act, ID: id.Transfer(act.Object.ID)}
	t, err := groupcommit.Do(ctx, s.Committer, resume)
	if err != nil {
		return opsmodel.Transfer{}, err
	}
	return transferView(t, true), nil
}

func (s Services) dismissAttention(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Transfer, error) {
	dismiss := &clearing.DismissAttention{Act: act, ID: id.Transfer(act.Object.ID)}
	t, err := groupcommit.Do(ctx, s.Committer, dismiss)
	if err != nil {
		return opsmodel.Transfer{}, err
	}
	return transferView(t, true), nil
}

// getTransfer adds the transfer's two parties and its ledger entries, which a list leaves out.
func (s Services) getTransfer(ctx context.Context, reader operator.Operator, wanted id.Transfer) (opsmodel.Transfer, error) {
	t, err := tables.FindTransfer(ctx, s.Pool, wanted)
	if err != nil {
		return opsmodel.Transfer{}, err
	}
	if t.DestinationAccount, err = s.intendedPayee(ctx, t); err != nil {
		return opsmodel.Transfer{}, err
	}
	entries, holders, err := timeline.Entries(ctx, s.Pool, t)
	if err != nil {
		return opsmodel.Transfer{}, err
	}
	names := partyNames{s, holders, reader.SeesUnmasked()}
	view := names.transferView(t)
	if t.Sender != nil && t.Rail != transfer.SendBack {
		if view.SendBacks, err = s.sendBacksWith(ctx, transfer.SendBackKeys(t)); err != nil {
			return opsmodel.Transfer{}, err
		}
	}
	view.Entries = viewsOf(entries, func(e timeline.Entry) opsmodel.LedgerEntry {
		return opsmodel.LedgerEntry{
			TransactionID: e.Transaction, TransactionKind: string(e.Kind), Account: names.atThisBank(e.Account), Direction: opsmodel.Direction(e.Direction),
			Amount: e.Amount, BalanceAfter: e.BalanceAfter, SequenceNo: e.Sequence, PostedAt: e.At,
		}
	})
	view.Tell, err = s.tellingsOf(ctx, t, view)
	return view, err
}

func (s Services) getTimeline(ctx context.Context, _ operator.Operator, wanted id.Transfer) ([]opsmodel.TimelineItem, error) {
	t, err := tables.FindTransfer(ctx, s.Pool, wanted)
	if err != nil {
		return nil, err
	}
	items, err := timeline.Of(ctx, s.Pool, t)
	if err != nil {
		return nil, err
	}
	return s.timelineView(ctx, items)
}

func (s Services) timelineView(ctx context.Context, items []timeline.Item) ([]opsmodel.TimelineItem, error) {
	err := s.nameOperators(ctx, items)
	return viewsOf(items, func(item timeline.Item) opsmodel.TimelineItem {
		return opsmodel.TimelineItem{At: item.At, Kind: item.Kind, Details: item.Details}
	}), err
}

// getRecall reads a transfer's latest recall. Its id differs from the transfer's only in its prefix.
func (s Services) getRecall(ctx context.Context, _ operator.Operator, wanted id.Recall) (opsmodel.Recall, error) {
	t, err := tables.FindTransfer(ctx, s.Pool, id.Transfer(wanted))
	if err != nil && !problem.IsMissing(err) {
		return opsmodel.Recall{}, err
	}
	if t.RecallStatus() == "" {
		return opsmodel.Recall{}, problem.Missing("recall")
	}
	recall := t.NetworkState.Recall
	return opsmodel.Recall{
		RecallID: wanted, TransferID: t.ID, Status: string(t.RecallStatus()), Code: recall.Code, Sends: recall.Sends, StartedAt: recall.StartedAt.UTC(),
	}, nil
}

func transferView(t transfer.Transfer, unmasked bool) opsmodel.Transfer {
	if !unmasked {
		t.Key.Text, t.Memo = maskKey(t), hide(t.Memo)
		t.Destination.AccountNumber = maskNumber(t.Destination.AccountNumber)
	}
	view := opsmodel.Transfer{
		TransferID: t.ID, Status: string(t.Status()), Reason: string(t.Reason()), Rail: string(t.Rail), SourceAccountID: t.Source,
		Destination: opsmodel.Destination{BankCode: t.Destination.BankCode, AccountNumber: t.Destination.AccountNumber},
		Amount:      t.Amount, Currency: t.Currency, Memo: t.Memo, IdempotencyKey: t.Key.Text,
		Hold: string(t.Hold), ExecuteAt: t.ExecuteAt.UTC(), DelegationID: t.Delegation, BatchID: t.Batch, StandingOrderID: t.StandingOrder,
		Fee: t.Fee, FeeGivenBack: t.Fee > 0 && t.Status() == transfer.Reversed, FeeWaived: t.FreeMonth != nil, Limit: string(t.LastStep().Limit),
		RecallStatus: string(t.RecallStatus()), Receivable: t.NetworkState.Receivable, Attention: string(t.Attention), NextActionAt: utc(t.NextActionAt),
		CreatedAt: t.CreatedAt.UTC(), UpdatedAt: t.UpdatedAt.UTC(),
	}
	if original := t.NetworkState.Original; original != nil {
		view.OriginalID = original.Credit
	}
	for i, a := range t.NetworkState.Attempts {
		view.Attempts = append(view.Attempts, opsmodel.Attempt{
			Reference: transfer.Reference{Transfer: t.ID, Attempt: i + 1}.String(),
			Route:     a.Route, SendBy: a.SendBy, Fate: string(a.Result), Code: a.Code, Seen: a.SeenByNetwork,
		})
	}
	return view
}
