package staff

import (
	"cmp"
	"context"
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/bookkeeping"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/voucher"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

var (
	errNotABackEndsPosting = problem.New(problem.Conflict, "not_reversible",
		"Only a transaction that a back end posted can be reversed here, and not a reversal. Two operators reverse a transfer.")

	transactionsAsked = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_service_transactions_total",
		Help: "Back ends' transactions and reversals, by outcome: posted, replayed, or the code of the refusal.",
	}, []string{"service", "kind", "outcome"})
)

// TransactionFilter says which of back ends' transactions a list is for. The zero filter matches all.
type TransactionFilter struct {
	Period
	AccountID string
	Metadata  map[string]string
}

func (s Services) postTransaction(ctx context.Context, act audit.Act, r Request[ledgermodel.NewTransaction]) (ledgermodel.Transaction, error) {
	request, err := readTransaction(r.Body)
	if err != nil {
		return ledgermodel.Transaction{}, err
	}
	return post(ctx, s, r, &bookkeeping.Post{Act: act, ID: id.Transaction(act.Object.ID), Request: request})
}

func readTransaction(body ledgermodel.NewTransaction) (voucher.Request, error) {
	var checks problem.Checks
	request := voucher.Request{Currency: money.Currency(body.Currency), Description: body.Description, Metadata: body.Metadata}
	for i, sent := range body.Legs {
		account, err := id.Parse[id.Account](sent.AccountID)
		checks.Field(voucher.LegField(i, "account_id"), err)
		leg := voucher.Leg{Account: account, Direction: ledger.Direction(sent.Direction), Amount: sent.Amount, Description: sent.Description, KeepRest: sent.KeepRest}
		if sent.HoldID != nil { // an empty one must not make a plain debit of a capture
			leg.Hold, err = id.Parse[id.Hold](*sent.HoldID)
			checks.Field(voucher.LegField(i, "hold_id"), err)
			checks.Require(voucher.LegField(i, "hold_id"), !leg.Hold.IsZero())
		}
		request.Legs = append(request.Legs, leg)
	}
	return request, cmp.Or(checks.Err(), request.Check())
}

func (s Services) reverseTransaction(ctx context.Context, act audit.Act, r Request[ledgermodel.Reversal]) (none ledgermodel.Transaction, err error) {
	if err := typed.CheckLine(r.Body.Description, voucher.LongestDescription); err != nil {
		return none, problem.Field("description", err.Error())
	}
	original, err := bookkeeping.Find(ctx, s.Pool, id.Transaction(act.Object.ID)) // its legs never change, so they need no lock
	if err != nil {
		return none, err
	}
	if original.Kind != ledger.Direct {
		return none, errNotABackEndsPosting
	}
	return post(ctx, s, r, &bookkeeping.Post{Act: act, ID: id.New[id.Transaction](), Request: original.Reversal(r.Body.Description)})
}

// post runs a command as the back end that sent a request, and answers with the transaction that its key stands for.
func post[Body any](ctx context.Context, s Services, r Request[Body], command *bookkeeping.Post) (none ledgermodel.Transaction, err error) {
	if !s.Mode.UnderCap(ctx) {
		return none, problem.ErrOverloaded
	}
	command.Caller = bookkeeping.CallerOf(*r.backEnd, r.Key.Text)
	posted, err := groupcommit.Do(ctx, s.Committer, command)
	err = cmp.Or(err, posted.Err())

	outcome := "posted"
	if posted.Replayed {
		outcome = "replayed"
		r.Key.noteReplay()
	} else if err != nil {
		outcome = cmp.Or(problem.CodeOf(err), "internal")
	}
	kind := command.Request.Kind()
	transactionsAsked.WithLabelValues(r.backEnd.Name, string(kind), outcome).Inc()

	switch {
	case err != nil:
		return none, err
	case posted.Replayed:
		return s.getTransaction(ctx, true, posted.Object)
	}
	for _, leg := range command.Request.Legs {
		if !leg.Hold.IsZero() {
			bookkeeping.HoldEvents.WithLabelValues("captured").Inc()
		}
	}
	return transactionView(bookkeeping.Transaction{Voucher: posted.Voucher, Kind: kind, PostedBy: r.backEnd.Name}, true), nil
}

func (s Services) getTransaction(ctx context.Context, unmasked bool, wanted id.Transaction) (ledgermodel.Transaction, error) {
	found, err := bookkeeping.Find(ctx, s.Pool, wanted)
	return transactionView(found, unmasked), err
}

func (s Services) listTransactions(
	ctx context.Context, unmasked bool, wanted Selection[TransactionFilter, bookkeeping.Place],
) (page Page[ledgermodel.Transaction, bookkeeping.Place], err error) {
	search, err := wanted.Filter.parse()
	if err != nil {
		return page, err
	}
	if len(search.Metadata) > 0 && !unmasked {
		return page, problem.New(problem.Forbidden, "forbidden", "Only someone who may read metadata can filter by it.")
	}
	found, next, err := search.Find(ctx, s.Pool, wanted.After, wanted.Limit)
	page.Items, page.Next = viewsOf(found, func(t bookkeeping.Transaction) ledgermodel.Transaction { return transactionView(t, unmasked) }), next
	return page, err
}

func (f TransactionFilter) parse() (bookkeeping.Search, error) {
	var checks problem.Checks
	search := bookkeeping.Search{From: f.From, To: f.To, Metadata: map[string]string{}}
	if f.AccountID != "" {
		account, err := id.Parse[id.Account](f.AccountID)
		checks.Field("account_id", err)
		search.Account = &account
	}
	for key, value := range f.Metadata {
		search.Metadata[typed.Normal(key)] = typed.Normal(value) // as a body's text is
	}
	if len(search.Metadata) < len(f.Metadata) {
		checks.Field("metadata", errors.New("has a key twice"))
	}
	return search, cmp.Or(checks.Err(), voucher.CheckMetadata(f.Metadata))
}

func transactionView(t bookkeeping.Transaction, unmasked bool) ledgermodel.Transaction {
	view := ledgermodel.Transaction{
		TransactionID: t.ID, Kind: string(t.Kind), Currency: t.Currency, PostedAt: t.PostedAt.UTC(), Description: words(t.Description, unmasked),
		Metadata: metadataView(t.Metadata, unmasked), ClientID: t.Key.BackEnd, PostedBy: t.PostedBy, TransferID: t.Transfer, Reverses: t.Reverses, ReversedBy: t.ReversedBy,
	}
	view.Legs = viewsOf(t.Legs, func(leg voucher.Leg) ledgermodel.Leg {
		return ledgermodel.Leg{
			AccountID: leg.Account, Direction: ledgermodel.Direction(leg.Direction), Amount: leg.Amount, Description: words(leg.Description, unmasked),
			HoldID: leg.Hold, KeepRest: leg.KeepRest,
		}
	})
	return view
}

// words returns what a back end wrote, or only that it wrote something.
func words(text string, unmasked bool) string {
	if unmasked {
		return text
	}
	return hide(text)
}

func metadataView(metadata map[string]string, unmasked bool) map[string]string {
	view := make(map[string]string, len(metadata))
	for key, value := range metadata {
		view[words(key, unmasked)] = words(value, unmasked)
	}
	return view
}
