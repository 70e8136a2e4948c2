package staff

import (
	"cmp"
	"context"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/hold"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/settlement"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// Each figure of a settlement report or a trial balance leads to its parts, whose amounts add up to it.

// partsExamined is how many rows one page of parts looks at. A page can be short, and still have a next.
const partsExamined = 2000

// The figures of a trial balance that are not one of the bank's own accounts.
const (
	CustomersFigure = "customers"
	HeldFigure      = "held"
)

var (
	settlementFigures = []string{"sent", "received", "returned"}

	validBankCode = regexp.MustCompile(`^[0-9A-Za-z]{0,35}$`)
)

// SettlementFigure names a figure of a day's report.
type SettlementFigure struct {
	Day      string
	BankCode string // empty for the total
	Figure   string // empty for the net
}

// BalanceFigure names a figure of the trial balance.
type BalanceFigure struct {
	Currency money.Currency
	Name     string
	Through  string // the number of the last entry that counts, of one of the bank's own accounts; empty for the latest
	Line     string // of the held money, the one line whose holds count; empty for all
}

// PartPosition is a place in the parts of a BalanceFigure.
type PartPosition struct {
	Entry int64     `json:"entry,omitzero"`
	ID    uuid.UUID `json:"id,omitzero"`
}

func (f SettlementFigure) link() string {
	query := url.Values{}
	for name, value := range map[string]string{"bank_code": f.BankCode, "figure": f.Figure} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return (&url.URL{Path: "/ops/v1/settlements/" + f.Day + "/parts", RawQuery: query.Encode()}).String()
}

func settlementLinks(day, bankCode string) opsmodel.FigureLinks {
	link := func(figure string) string { return SettlementFigure{day, bankCode, figure}.link() }
	return opsmodel.FigureLinks{SentParts: link("sent"), ReceivedParts: link("received"), ReturnedParts: link("returned"), NetParts: link("")}
}

func (f BalanceFigure) link() string {
	link := "/ops/v1/trial-balance/" + string(f.Currency) + "/" + f.Name + "/parts"
	if f.Through != "" {
		link += "?through=" + f.Through
	} else if f.Line != "" {
		link += "?line=" + f.Line
	}
	return link
}

func (s Services) listSettlementParts(ctx context.Context, _ operator.Operator, wanted Selection[SettlementFigure, int64]) (page Page[opsmodel.Part, int64], err error) {
	f := wanted.Filter
	if err := problem.OneOf(f.Figure, settlementFigures); f.Figure != "" && err != nil {
		return page, problem.Field("figure", err.Error())
	}
	if !validBankCode.MatchString(f.BankCode) {
		return page, problem.Field("bank_code", "must be a bank's code, such as 088")
	}
	day, err := settlement.Find(ctx, s.Pool, parseDate(f.Day))
	if err != nil {
		return page, err
	}
	after := min(max(day.After, *cmp.Or(wanted.After, &day.After)), day.Last)
	last := min(after+partsExamined, day.Last)
	rows, err := queries.On(s.Pool).ListClearingParts(ctx, queries.ListClearingPartsParams{
		AccountID: day.Clearing, AfterSequenceNo: after, LastSequenceNo: last, BankCode: f.BankCode, Figure: f.Figure, MaxRows: wanted.Limit + 1,
	})
	if err != nil {
		return page, err
	}
	archived, err := queries.On(s.Pool).CountArchivedEntries(ctx, day.Clearing)
	if after < min(archived, last) {
		return page, problem.Archived("What that day's figures are made of")
	}
	if len(rows) > wanted.Limit {
		rows = rows[:wanted.Limit]
		last = rows[len(rows)-1].SequenceNo
	}
	if last < day.Last {
		page.Next = &last
	}
	page.Items = viewsOf(rows, func(row queries.ListClearingPartsRow) opsmodel.Part {
		if f.Figure == "" && row.Figure == "sent" {
			row.Amount = -row.Amount
		}
		bank := s.Network.Institutions[row.BankCode]
		return opsmodel.Part{
			Amount: row.Amount, Currency: day.Currency, TransferID: row.TransferID, At: row.PostedAt, Rail: row.Rail, TransactionKind: row.Kind,
			BankCode: row.BankCode, BankName: bank.Name, BankEnglishName: bank.EnglishName, Figure: row.Figure,
		}
	})
	return page, err
}

type balanceParts = Page[opsmodel.Part, PartPosition]

func (s Services) listBalanceParts(ctx context.Context, _ operator.Operator, wanted Selection[BalanceFigure, PartPosition]) (balanceParts, error) {
	f, from := wanted.Filter, *cmp.Or(wanted.After, &PartPosition{Entry: math.MaxInt64, ID: uuid.Max})
	switch {
	case f.Line != "" && f.Name != HeldFigure:
		return balanceParts{}, problem.Field("line", "is only for the held money")
	case f.Name != CustomersFigure && f.Name != HeldFigure:
		return s.accountParts(ctx, f, from.Entry, wanted.Limit)
	case f.Through != "":
		return balanceParts{}, problem.Field("through", "is only for one of the bank's own accounts")
	case f.Name == HeldFigure:
		return s.heldParts(ctx, f, from.ID, wanted.Limit)
	}
	accounts, err := queries.On(s.Pool).ListBalances(ctx, from.ID, partsExamined+1)
	return partsAmong(accounts, wanted.Limit, func(a queries.ListBalancesRow) (uuid.UUID, opsmodel.Part, bool) {
		part := opsmodel.Part{Amount: a.LedgerBalance, Currency: a.Currency, AccountID: a.ID}
		return uuid.UUID(a.ID), part, !a.OwnerID.IsZero() && a.Currency == f.Currency && a.LedgerBalance != 0
	}), err
}

func (s Services) heldParts(ctx context.Context, f BalanceFigure, before uuid.UUID, limit int) (balanceParts, error) {
	own, err := queries.On(s.Pool).ListOwnAccounts(ctx)
	if err != nil {
		return balanceParts{}, err
	}
	lineOf := make(map[id.Account]string, len(own))
	for _, account := range own {
		lineOf[account.ID] = ledger.CodeOf(account.Number)
	}
	if f.Line != "" && f.Line != CustomersFigure && !slices.Contains(slices.Collect(maps.Values(lineOf)), f.Line) {
		return balanceParts{}, problem.Field("line", "must be the code of a line of the trial balance")
	}
	holding, err := s.whatHolds(ctx, before)
	return partsAmong(holding, limit, func(h heldPart) (uuid.UUID, opsmodel.Part, bool) {
		inLine := f.Line == "" || f.Line == cmp.Or(lineOf[h.AccountID], CustomersFigure)
		return h.position, h.Part, inLine && h.Amount > 0 && h.Currency == f.Currency
	}), err
}

// heldPart is something that may hold money. Its amount is zero if it does not.
type heldPart struct {
	opsmodel.Part
	position uuid.UUID
}

// whatHolds returns the open transfers and holds before a position, newest first. It has all of the first partsExamined, and one more.
func (s Services) whatHolds(ctx context.Context, before uuid.UUID) ([]heldPart, error) {
	transfers, transfersErr := tables.ListUnfinishedTransfers(ctx, s.Pool, id.Transfer(before), partsExamined+1)
	holds, holdsErr := tables.ListHolds(ctx, s.Pool, hold.Open, id.Hold(before), partsExamined+1)
	parts := slices.Concat(viewsOf(transfers, func(t transfer.Transfer) heldPart {
		part := opsmodel.Part{Currency: t.Currency, TransferID: t.ID, AccountID: t.Source, At: t.CreatedAt.UTC(), Rail: string(t.Rail)}
		if t.Status().Holds() {
			part.Amount = t.Amount
		}
		return heldPart{part, uuid.UUID(t.ID)}
	}), viewsOf(holds, func(h hold.Hold) heldPart {
		return heldPart{opsmodel.Part{Amount: h.Held(), Currency: h.Currency, HoldID: h.ID, AccountID: h.Account, At: h.PlacedAt.UTC()}, uuid.UUID(h.ID)}
	}))
	slices.SortFunc(parts, func(x, y heldPart) int { return slices.Compare(y.position[:], x.position[:]) })
	return parts, cmp.Or(transfersErr, holdsErr)
}

// partsAmong returns a page of those rows that count towards a figure. If there is a row more than it examines, the list goes on.
func partsAmong[Row any](rows []Row, limit int, view func(Row) (position uuid.UUID, part opsmodel.Part, counts bool)) (page balanceParts) {
	var passed PartPosition
	for i, row := range rows {
		position, part, counts := view(row)
		if i == partsExamined || counts && len(page.Items) == limit {
			page.Next = &passed
			break
		}
		if passed.ID = position; counts {
			page.Items = append(page.Items, part)
		}
	}
	return page
}

func (s Services) accountParts(ctx context.Context, f BalanceFigure, through int64, limit int) (page balanceParts, err error) {
	if f.Through != "" {
		last, err := strconv.ParseUint(f.Through, 10, 63)
		if err != nil {
			return page, problem.Field("through", "must be the number of an entry")
		}
		through = min(through, int64(last))
	}
	if !validCode.MatchString(f.Name) {
		return page, problem.Missing("account")
	}
	account, err := queries.Expecting("account", s.Pool).GetOwnAccount(ctx, ledger.NumberOf(f.Name, f.Currency))
	if err != nil {
		return page, err
	}
	rows, err := queries.On(s.Pool).ListAccountParts(ctx, queries.ListAccountPartsParams{AccountID: account, Through: through, MaxRows: limit + 1})
	if err != nil {
		return page, err
	}
	archived, err := queries.On(s.Pool).CountArchivedEntries(ctx, account)
	switch {
	case len(rows) > limit:
		rows, page.Next = rows[:limit], &PartPosition{Entry: rows[limit].SequenceNo}
	case min(archived, through) > 0 && len(rows) == 0:
		return page, problem.Archived("The rest of the account's history")
	case min(archived, through) > 0:
		page.Next = &PartPosition{Entry: archived}
	}
	page.Items = viewsOf(rows, func(e queries.ListAccountPartsRow) opsmodel.Part {
		return opsmodel.Part{
			Amount: money.Amount(e.Change), Currency: f.Currency, TransferID: e.TransferID,
			TransactionID: e.TransactionID, At: e.PostedAt, Rail: e.Rail, TransactionKind: e.Kind,
		}
	})
	return page, err
}
