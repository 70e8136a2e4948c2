package staff

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/lookup"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
)

// CustomerFilter says which customers a search is for. The zero filter matches all.
type CustomerFilter struct {
	Text       string // a name, an external id, an account's number, or the id of a customer or of something of theirs
	ExternalID string // matched exactly, and against nothing else
}

func (s Services) finder() lookup.Finder {
	return lookup.Finder{DB: s.Pool, BankCode: s.BankCode, Network: s.Network}
}

func (s Services) searchCustomers(
	ctx context.Context, reader operator.Operator, wanted Selection[CustomerFilter, lookup.Bookmark],
) (page Page[opsmodel.Customer, lookup.Bookmark], err error) {
	search := lookup.CustomerSearch{Text: strings.TrimSpace(wanted.Filter.Text), ExternalID: wanted.Filter.ExternalID, WholeNames: !reader.SeesUnmasked()}
	from := *cmp.Or(wanted.After, &lookup.Bookmark{})
	var checks problem.Checks
	checks.Field("q", checkSearchText(search.Text))
	if search.ExternalID != "" {
		checks.Field("external_id", customer.CheckExternalID(search.ExternalID))
		if search.Text != "" {
			checks.Field("q", errors.New("must be left out when external_id is given"))
		}
	}
	if from.Key != "" && typed.CheckLine(from.Key, longestSearchText) != nil {
		checks.Field("cursor", errors.New("must be a next_cursor from this list"))
	}
	if err := checks.Err(); err != nil {
		return page, err
	}
	found, next, err := s.finder().Customers(ctx, search, from, wanted.Limit)
	if err != nil {
		return page, err
	}
	profiles, err := onboarding.Profiles(ctx, s.Pool, found)
	page.Items, page.Next = viewsOf(profiles, func(p onboarding.Profile) opsmodel.Customer { return s.customerView(p, reader.SeesUnmasked()) }), next
	return page, err
}

// identify returns what a text is the id or the number of, or else the breaks whose reference it is.
func (s Services) identify(ctx context.Context, _ operator.Operator, text string) ([]lookup.Thing, error) {
	if err := checkSearchText(text); err != nil {
		return nil, problem.Field("q", err.Error())
	}
	things, err := s.finder().Things(ctx, text)
	if err != nil || len(things) > 0 {
		return things, err
	}
	return s.finder().Breaks(ctx, text)
}
