package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func (s Services) openAccount(ctx context.Context, act audit.Act, r Request[opsmodel.NewAccount]) (view opsmodel.Account, err error) {
	open := &onboarding.OpenAccount{Act: act, Owner: id.Customer(act.Object.ID), Currency: money.KRW, Numbers: onboarding.DrawNumbers()}
	if r.Body.Currency != nil {
		if open.Currency, err = money.ParseCurrency(*r.Body.Currency); err != nil {
			return view, problem.Field("currency", err.Error())
		}
	}
	if open.ID, err = idToCreate(ctx, s.Pool, act, r.Key, id.New[id.Account]()); err != nil {
		return view, err
	}
	account, err := groupcommit.Do(ctx, s.Committer, open)
	if postgres.Code(err) == postgres.UniqueViolation { // a rival, such as an import, has just taken the number, and a second run sees that
		account, err = groupcommit.Do(ctx, s.Committer, open)
	}
	if err != nil {
		return view, err
	}
	return s.accountView(account, true), nil
}

func setAccountStatus(status ledger.Status) handler[None, opsmodel.Account] {
	return func(s Services, ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Account, error) {
		set := &onboarding.SetAccountStatus{Act: act, ID: id.Account(act.Object.ID), Status: status}
		account, err := groupcommit.Do(ctx, s.Committer, set)
		if err != nil {
			return opsmodel.Account{}, err
		}
		return s.accountView(account, true), nil
	}
}

func (s Services) getAccount(ctx context.Context, reader operator.Operator, wanted id.Account) (opsmodel.Account, error) {
	account, err := tables.FindCustomerAccount(ctx, s.Pool, wanted)
	if err != nil {
		return opsmodel.Account{}, err
	}
	return s.accountView(account, reader.SeesUnmasked()), nil
}

func (s Services) accountView(a ledger.Account, unmasked bool) opsmodel.Account {
	if !unmasked {
		a.Number, a.Name = mask.AccountNumber(a.Number), hide(a.Name)
	}
	return opsmodel.Account{
		AccountID: a.ID, CustomerID: a.Owner, BankCode: s.BankCode, AccountNumber: a.Number, Currency: a.Currency, Name: a.Name, Pot: a.Pot,
		Status: opsmodel.AccountStatus(a.Status), LedgerBalance: &a.Balance, AvailableBalance: new(a.Available()), Version: a.Version,
	}
}
