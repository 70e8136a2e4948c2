package staff

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/spreadsheet"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

const (
	longestSearchText = 255

	// An exported file holds at most so many pages of a search.
	exportPages, exportPageSize = 50, 200
)

// TransferFilter says which transfers a search is for. The zero filter matches all.
type TransferFilter struct {
	Text           string // a transfer's id, key or reference, or an account's id or number
	Status         Status // or "open"
	NeedsAttention bool
}

// TransferSearch asks for one page of the transfers that match a filter.
type TransferSearch = Selection[TransferFilter, payment.Bookmark]

// FoundTransfers is one page of a search.
type FoundTransfers struct {
	Page[opsmodel.Transfer, payment.Bookmark]
	AccountID id.Account // the customer's account that the text names, if it names one
}

// TransferFile is a search's transfers as a CSV file.
type TransferFile struct {
	Content []byte
	Next    *payment.Bookmark // where the next file starts, if this one does not have them all
}

func (s Services) searchTransfers(ctx context.Context, reader operator.Operator, wanted TransferSearch) (page FoundTransfers, err error) {
	search, err := wanted.Filter.parse()
	if err != nil {
		return page, err
	}
	found, err := search.Find(ctx, s.Pool, *cmp.Or(wanted.After, &payment.Bookmark{}), wanted.Limit)
	if err != nil {
		return page, err
	}
	page.Items = transferViews(found.Transfers, reader.SeesUnmasked())
	page.Next, page.AccountID = found.Next, found.Account
	return page, nil
}

// exportTransfers has a limit of its own, in place of the search's.
func (s Services) exportTransfers(ctx context.Context, reader operator.Operator, wanted TransferSearch) (TransferFile, error) {
	sheet := spreadsheet.New("transfer_id", "created_at_kst", "status", "reason", "attention", "rail", "source_account_id",
		"destination_bank_code", "destination_account_number", "amount_minor_units", "currency", "memo", "idempotency_key",
		"from_name", "from_bank_code", "from_account_number", "to_name")
	wanted.Limit = exportPageSize
	for read := range exportPages {
		page, err := s.searchTransfers(ctx, reader, wanted)
		if read > 0 && problem.IsArchived(err) { // the file ends with what is attached, and the next one is refused
			break
		}
		if err != nil {
			return TransferFile{}, err
		}
		named, err := s.nameParties(ctx, reader, Mentioned{Transfers: viewsOf(page.Items, func(t opsmodel.Transfer) id.Transfer { return t.TransferID })})
		if err != nil {
			return TransferFile{}, err
		}
		for _, t := range page.Items {
			from, to := named.Transfers[t.TransferID].From, named.Transfers[t.TransferID].To
			sheet.Add(t.TransferID, spreadsheet.Verbatim(t.CreatedAt.In(calendar.Zone()).Format(time.DateTime)), t.Status, t.Reason, t.Attention, t.Rail,
				t.SourceAccountID, t.Destination.BankCode, t.Destination.AccountNumber, int64(t.Amount), t.Currency, t.Memo, t.IdempotencyKey,
				from.Name, from.BankCode, from.AccountNumber, to.Name)
		}
		if wanted.After = page.Next; page.Next == nil {
			break
		}
	}
	return TransferFile{sheet.Bytes(), wanted.After}, nil
}

func (f TransferFilter) parse() (payment.Search, error) {
	var checks problem.Checks
	byStatus, err := payment.FilterByStatus(string(f.Status))
	checks.Field("status", err)
	text := strings.TrimSpace(f.Text)
	checks.Field("q", checkSearchText(text))
	return payment.Search{Filter: byStatus, Text: text, NeedsAttention: f.NeedsAttention}, checks.Err()
}

func checkSearchText(text string) error {
	if text != "" && (typed.CheckLine(text, longestSearchText) != nil || !utf8.ValidString(text)) {
		return fmt.Errorf("must be one line of at most %d characters, in UTF-8", longestSearchText)
	}
	return nil
}
