package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/timeline"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Mentioned is what a page of a list knows only by its id or code.
type Mentioned struct {
	Transfers []id.Transfer
	Accounts  []id.Account
	Banks     []string
}

// Parties names what a page has mentioned.
type Parties struct {
	Transfers map[id.Transfer]opsmodel.Transfer // each with its From and To
	Accounts  map[id.Account]opsmodel.Party
	Banks     map[string]opsmodel.Party
}

// nameParties reads the transfers in one query, and every holder's name in another.
func (s Services) nameParties(ctx context.Context, reader operator.Operator, wanted Mentioned) (Parties, error) {
	named := Parties{map[id.Transfer]opsmodel.Transfer{}, map[id.Account]opsmodel.Party{}, map[string]opsmodel.Party{}}
	transfers, err := tables.TransfersByID(ctx, s.Pool, wanted.Transfers...)
	if err != nil {
		return named, err
	}
	holders, err := timeline.Holders(ctx, s.Pool, wanted.Accounts, transfers...)
	if err != nil {
		return named, err
	}
	names := partyNames{s, holders, reader.SeesUnmasked()}
	for _, t := range transfers {
		named.Transfers[t.ID] = names.transferView(t)
	}
	for account := range holders {
		named.Accounts[account] = names.atThisBank(account)
	}
	for _, code := range wanted.Banks {
		named.Banks[code] = names.party(transfer.Destination{BankCode: code}, id.Account{}, "")
	}
	return named, nil
}

// partyNames makes the views of parties for one reader.
type partyNames struct {
	services Services
	holders  map[id.Account]timeline.Holder
	unmasked bool
}

func (n partyNames) party(at transfer.Destination, account id.Account, name string) opsmodel.Party {
	if banksOwn := ledger.IsDefined(n.holders[account].Number); !n.unmasked && !banksOwn {
		at.AccountNumber, name = maskNumber(at.AccountNumber), mask.Name(name)
	}
	bank := n.services.Network.Institutions[at.BankCode]
	return opsmodel.Party{
		BankCode: at.BankCode, BankName: bank.Name, BankEnglishName: bank.EnglishName, AccountNumber: at.AccountNumber, AccountID: account, Name: name,
	}
}

func (n partyNames) atThisBank(account id.Account) opsmodel.Party {
	return n.party(transfer.Destination{BankCode: n.services.BankCode, AccountNumber: n.holders[account].Number}, account, n.holders[account].Name)
}

// recipientOf returns the name of whoever holds a transfer's destination, if that is at this bank.
func (n partyNames) recipientOf(t transfer.Transfer) string {
	if t.DestinationAccount.IsZero() && t.Destination.BankCode == n.services.BankCode {
		for _, holder := range n.holders {
			if holder.Number == t.Destination.AccountNumber {
				return holder.Name
			}
		}
	}
	return n.holders[t.DestinationAccount].Name
}

// transferView adds its two parties to a transfer's view.
func (n partyNames) transferView(t transfer.Transfer) opsmodel.Transfer {
	view := transferView(t, n.unmasked)
	view.From, view.To = n.atThisBank(t.Source), n.party(t.Destination, t.DestinationAccount, n.recipientOf(t))
	switch {
	case t.Rail == transfer.SendBack:
		view.To = n.party(t.Destination, id.Account{}, t.Sender.Name)
	case t.Sender != nil:
		view.From = n.party(t.Sender.Destination, id.Account{}, t.Sender.Name)
	}
	return view
}
