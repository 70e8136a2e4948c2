package staff

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/retail/theft"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const waitingShown, recentShown = 50, 20

func (s Services) getActivity(ctx context.Context, reader operator.Operator, wanted id.Customer) (view opsmodel.CustomerActivity, err error) {
	profile, err := onboarding.FindProfile(ctx, s.Pool, wanted)
	if err != nil {
		return view, err
	}
	c, unmasked := profile.Customer, reader.SeesUnmasked()
	delegations, err := tables.DelegationsOfAccounts(ctx, s.Pool, slices.Concat(c.Accounts, c.SharedAccounts()))
	if err != nil {
		return view, err
	}
	delegations = slices.DeleteFunc(delegations, func(d customer.Delegation) bool { return d.Delegate != c.ID && !c.Owns(d.Account) })
	if view.Delegations, err = s.delegationViews(ctx, delegations, unmasked); err != nil {
		return view, err
	}
	waiting, err := theft.Waiting(ctx, s.Pool, c.ID, delegations, waitingShown)
	if err != nil {
		return view, err
	}
	recent, err := tables.ListTransfersInvolving(ctx, s.Pool, c.ID, clock.Now().Add(time.Hour), id.Transfer(uuid.Max), recentShown)
	if err != nil {
		return view, err
	}
	var revoked []id.Device
	for _, d := range profile.Devices {
		if d.Revoked {
			revoked = append(revoked, d.ID)
		}
	}
	suspect, err := theft.SentLately(ctx, s.Pool, c.ID, revoked)
	if err != nil {
		return view, err
	}
	if view.PhoneStolenAt, err = theft.ReportedAt(ctx, s.Pool, c.ID); err != nil {
		return view, err
	}
	requests, err := tables.PendingRequestsAbout(ctx, s.Pool, c, viewsOf(suspect, func(t transfer.Transfer) id.Transfer { return t.ID }), waitingShown)
	view.Requests = viewsOf(requests, func(a approval.Approval) opsmodel.Approval { return s.approvalView(a, reader.ID, unmasked) })
	view.Waiting, view.Recent, view.SentByRevokedDevices = transferViews(waiting, unmasked), transferViews(recent, unmasked), transferViews(suspect, unmasked)
	return view, err
}

func transferViews(transfers []transfer.Transfer, unmasked bool) []opsmodel.Transfer {
	return viewsOf(transfers, func(t transfer.Transfer) opsmodel.Transfer { return transferView(t, unmasked) })
}

// delegationViews names both sides of each delegation.
func (s Services) delegationViews(ctx context.Context, delegations []customer.Delegation, unmasked bool) ([]opsmodel.Delegation, error) {
	accounts, err := tables.AccountsByID(ctx, s.Pool, viewsOf(delegations, func(d customer.Delegation) id.Account { return d.Account }))
	if err != nil {
		return nil, err
	}
	people := viewsOf(delegations, func(d customer.Delegation) id.Customer { return d.Delegate })
	byID, names := map[id.Account]ledger.Account{}, map[id.Customer]string{}
	for _, a := range accounts {
		byID[a.ID], people = a, append(people, a.Owner)
	}
	customers, err := tables.CustomersByID(ctx, s.Pool, people)
	for _, c := range customers {
		if names[c.ID] = c.Name; !unmasked {
			names[c.ID] = mask.Name(c.Name)
		}
	}
	return viewsOf(delegations, func(d customer.Delegation) opsmodel.Delegation {
		account := s.accountView(byID[d.Account], unmasked)
		return opsmodel.Delegation{
			DelegationID: d.ID, AccountID: d.Account, AccountNumber: account.AccountNumber, Currency: account.Currency,
			OwnerID: account.CustomerID, OwnerName: names[account.CustomerID], DelegateID: d.Delegate, DelegateName: names[d.Delegate],
			Access: string(d.Access), DailyCap: d.DailyCap, DeviceID: d.Device, CreatedAt: d.CreatedAt.UTC(),
		}
	}), err
}
