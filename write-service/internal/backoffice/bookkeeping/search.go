package bookkeeping

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// maxExamined is how many transactions one page of a search with several conditions looks at.
const maxExamined = 2000

// Search is a question about the transactions that back ends have posted. Its zero value matches them all.
type Search struct {
	Account  *id.Account
	From, To *time.Time // From is included, and To is not
	Metadata map[string]string
}

// Place is where a transaction stands in the order of a search, which is newest first.
type Place struct {
	PostedAt      time.Time      `json:"at"`
	TransactionID id.Transaction `json:"id"`
}

// Find returns a page of the transactions that match, and the place after which the next page starts if
// there may be one. With two conditions or more, a page can be short and still have a next.
func (s Search) Find(ctx context.Context, db postgres.DB, after *Place, limit int) (page []Transaction, next *Place, err error) {
	examine := limit
	if s.conditions() > 1 {
		examine = maxExamined
	}
	candidates, err := s.candidates(ctx, queries.On(db), after, examine+1)
	if err != nil {
		return nil, nil, err
	}
	if len(candidates) > examine {
		candidates, next = candidates[:examine], new(candidates[examine-1])
	}
	if s.conditions() > 1 {
		if candidates, err = s.matching(ctx, queries.On(db), candidates); err != nil {
			return nil, nil, err
		}
	}
	if len(candidates) > limit {
		candidates, next = candidates[:limit], &candidates[limit-1]
	}
	if page, err = findAll(ctx, db, idsAt(candidates)); err != nil || len(page) == len(candidates) {
		return page, next, err
	}
	// A voucher outlasts its transaction's period. The page stops before the first that is archived.
	whole := 0
	for whole < len(page) && page[whole].ID == candidates[whole].TransactionID {
		whole++
	}
	if whole == 0 {
		return nil, nil, problem.Archived("The next transaction")
	}
	return page[:whole], &candidates[whole-1], nil
}

// conditions counts those that have an index of their own. Each of those indexes serves the period too.
func (s Search) conditions() int {
	if s.Account == nil {
		return len(s.Metadata)
	}
	return len(s.Metadata) + 1
}

// candidates returns up to most of the places that meet one condition. It takes the condition that
// is met least often, which is the one whose list ends, or else reaches furthest back.
func (s Search) candidates(ctx context.Context, stored *queries.Queries, after *Place, most int) (best []Place, err error) {
	since, before := s.bounds(after)
	if s.conditions() == 0 {
		return placesOf(stored.ListVoucherPlaces(ctx, queries.ListVoucherPlacesParams{
			Since: since, BeforeTime: before.PostedAt, BeforeID: before.TransactionID, MaxRows: most,
		}))
	}
	if s.Account != nil {
		best, err = placesOf(stored.ListVoucherPlacesOfAccount(ctx, queries.ListVoucherPlacesOfAccountParams{
			Account: *s.Account, Since: since, BeforeTime: before.PostedAt, BeforeID: before.TransactionID, MaxRows: most,
		}))
		if err != nil || len(best) < most {
			return best, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.Metadata)) {
		places, err := placesOf(stored.ListVoucherPlacesWithMetadata(ctx, queries.ListVoucherPlacesWithMetadataParams{
			Key: key, Value: s.Metadata[key], Since: since, BeforeTime: before.PostedAt, BeforeID: before.TransactionID, MaxRows: most,
		}))
		if err != nil || len(places) < most {
			return places, err
		}
		if best == nil || places[most-1].PostedAt.Before(best[most-1].PostedAt) {
			best = places
		}
	}
	return best, nil
}

// bounds returns the earliest time that counts, and the place that all that is left to list comes before.
func (s Search) bounds(after *Place) (since time.Time, before Place) {
	// PostgreSQL would drop a bound's nanoseconds, and so change its meaning.
	roundUp := func(at *time.Time) time.Time { return at.Add(time.Microsecond - 1).Truncate(time.Microsecond) }
	if s.From != nil {
		since = roundUp(s.From)
	}
	before.PostedAt = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	if s.To != nil {
		before.PostedAt = roundUp(s.To)
	}
	if after != nil && after.PostedAt.Before(before.PostedAt) {
		before = *after
	}
	return since, before
}

// matching returns the candidates that meet every condition.
func (s Search) matching(ctx context.Context, stored *queries.Queries, candidates []Place) ([]Place, error) {
	metadata, err := json.Marshal(s.Metadata)
	if err != nil {
		return nil, err
	}
	wanted := queries.ListVouchersThatMatchParams{Vouchers: idsAt(candidates), Metadata: metadata}
	if s.Account != nil {
		wanted.ByAccount, wanted.Account = true, *s.Account
	}
	found, err := stored.ListVouchersThatMatch(ctx, wanted)
	matches := make(map[id.Transaction]bool, len(found))
	for _, each := range found {
		matches[each] = true
	}
	return slices.DeleteFunc(candidates, func(p Place) bool { return !matches[p.TransactionID] }), err
}

type placeRow = struct {
	PostedAt      time.Time
	TransactionID id.Transaction
}

func placesOf[Row ~placeRow](rows []Row, err error) ([]Place, error) {
	places := make([]Place, len(rows))
	for i, row := range rows {
		places[i] = Place(placeRow(row))
	}
	return places, err
}

func idsAt(places []Place) []id.Transaction {
	ids := make([]id.Transaction, len(places))
	for i, place := range places {
		ids[i] = place.TransactionID
	}
	return ids
}
