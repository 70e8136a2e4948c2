package opsapi

import (
	"cmp"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/calendar"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/payment"
	"github.com/wonjang/wonjang/write-service/internal/spreadsheet"
)

const exportPages, exportPageSize = 50, 200

func (a API) searchTransfers(c *fiber.Ctx, who operator.Operator) error {
	search, page, err := readSearch(c)
	if err != nil {
		return err
	}
	found, err := search.Find(c.UserContext(), a.Pool, *page.After, page.Limit)
	if err != nil {
		return err
	}
	list := httpapi.List[transferView]{NextCursor: httpapi.Cursor(c, found.Next)}
	for _, t := range found.Transfers {
		list.Items = append(list.Items, transferOf(t, who.SeesUnmasked()))
	}
	return httpapi.Send(c, fiber.StatusOK, struct {
		httpapi.List[transferView]
		Account id.Account `json:"account_id,omitzero"`
	}{list, found.Account})
}

func (a API) exportTransfers(c *fiber.Ctx, who operator.Operator) error {
	search, page, err := readSearch(c)
	if err != nil {
		return err
	}
	sheet := spreadsheet.New("transfer_id", "created_at_kst", "status", "reason", "attention", "rail", "source_account_id",
		"destination_bank_code", "destination_account_number", "amount_minor_units", "currency", "memo", "idempotency_key")
	next := page.After
	for pages := 0; pages < exportPages && next != nil; pages++ {
		found, err := search.Find(c.UserContext(), a.Pool, *next, exportPageSize)
		if err != nil {
			return err
		}
		for _, each := range found.Transfers {
			t := transferOf(each, who.SeesUnmasked())
			sheet.Add(t.ID, spreadsheet.Verbatim(t.CreatedAt.In(calendar.Seoul).Format(time.DateTime)), t.Status, t.Reason, t.Attention, t.Rail, t.Source,
				t.Destination.BankCode, t.Destination.AccountNumber, int64(t.Amount), t.Currency, t.Memo, t.Key)
		}
		next = found.Next
	}
	if next != nil {
		c.Set("Next-Cursor", *httpapi.Cursor(c, next))
	}
	c.Set(fiber.HeaderContentType, spreadsheet.ContentType)
	return c.Send(sheet.Bytes())
}

// readSearch returns a page whose After is never nil.
func readSearch(c *fiber.Ctx) (search payment.Search, page httpapi.Page[payment.Bookmark], err error) {
	var checks problem.Checks
	search.Filter, err = payment.FilterByStatus(c.Query("status"))
	checks.Field("status", err)
	attention := c.Query("needs_attention", "false")
	if search.NeedsAttention = attention == "true"; attention != "true" && attention != "false" {
		checks.Field("needs_attention", errors.New("must be true or false"))
	}
	if search.Text = strings.TrimSpace(c.Query("q")); search.Text != "" && checkLine(search.Text, 255) != nil || !utf8.ValidString(search.Text) {
		checks.Field("q", errors.New("must be one line of at most 255 characters, in UTF-8"))
	}
	if err := checks.Err(); err != nil {
		return search, page, err
	}
	page, err = httpapi.ReadPage[payment.Bookmark](c)
	page.After = cmp.Or(page.After, &payment.Bookmark{})
	return search, page, err
}
