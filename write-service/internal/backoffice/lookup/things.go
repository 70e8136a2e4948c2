// Package lookup finds what a member of staff has typed or pasted: a customer, or anything that has an id.
// Every look-up goes by an index.
package lookup

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Finder looks things up in one bank.
type Finder struct {
	DB       postgres.DB
	BankCode string
	Network  *routing.Network
}

// Thing is anything that has an id.
type Thing struct {
	ID       string
	Customer id.Customer // that it is, or belongs to
	Transfer id.Transfer // that it is, or belongs to
}

// Things returns what a text names by an id, whole or shortened, or by an account's number.
func (f Finder) Things(ctx context.Context, text string) ([]Thing, error) {
	span, isID := id.ParseSpan(strings.ToLower(plain(text)))
	if !isID {
		return f.accountsNumbered(ctx, text)
	}
	rows, err := queries.On(f.DB).ListIDsInSpan(ctx, queries.ListIDsInSpanParams{Prefix: span.Prefix, First: span.First, Last: span.Last})
	things := make([]Thing, len(rows))
	for i, row := range rows {
		things[i] = Thing{string(id.AppendBare([]byte(span.Prefix), row.ID)), row.Customer, row.Transfer}
	}
	return things, err
}

// Breaks returns the breaks under a network's reference that have not cleared. There may be no transfer to find for one.
func (f Finder) Breaks(ctx context.Context, reference string) (things []Thing, err error) {
	for _, route := range slices.Sorted(maps.Keys(f.Network.Routes)) {
		breaks, err := queries.On(f.DB).ListUnclearedBreaksUnder(ctx, []string{reference}, route)
		if err != nil {
			return nil, err
		}
		for _, b := range breaks {
			things = append(things, Thing{ID: b.ID.String()})
		}
	}
	return things, nil
}

// plain returns text without what copying it, or a full-width keyboard, has added.
func plain(text string) string { return strings.TrimSpace(width.Fold.String(typed.Visible(text))) }
