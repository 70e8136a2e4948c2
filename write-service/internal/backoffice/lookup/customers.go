package lookup

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"unicode"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// namesakesExamined bounds how many customers a page looks at for an account's last digits.
const namesakesExamined = 5000

// A masked account number shows four digits. Taking more would let a reader guess the rest one by one.
var nameAndLastDigits = regexp.MustCompile(`^(.*?[^\d\s*])[\s*]*(\d{4})$`)

// CustomerSearch is a question about every customer. The zero search matches all, newest first.
type CustomerSearch struct {
	Text       string
	ExternalID string // in place of a text
	// WholeNames is for a reader who sees names masked, and could otherwise spell one out by trying its beginnings.
	WholeNames bool
}

// Bookmark is where a search's next page starts. Those whom the text identifies come first, and then those whom it names.
type Bookmark struct {
	Identified int         `json:"identified,omitzero"` // how many of them have been given
	Key        string      `json:"key,omitzero"`        // of the last name; with WholeNames, only that of what was typed
	ID         id.Customer `json:"id,omitzero"`
}

// Customers returns a page of the customers that match, and where the next starts if there may be one.
func (f Finder) Customers(ctx context.Context, s CustomerSearch, from Bookmark, limit int) ([]id.Customer, *Bookmark, error) {
	switch {
	case s.ExternalID != "":
		found, err := queries.On(f.DB).ListCustomersByExternalID(ctx, typed.Normal(s.ExternalID))
		return found, nil, err
	case s.Text == "":
		return f.newest(ctx, from, limit)
	}
	identified, err := f.identified(ctx, s.Text)
	if err != nil {
		return nil, nil, err
	}
	page := slices.Clone(identified[min(max(from.Identified, 0), len(identified)):])
	if len(page) > limit {
		return page[:limit], &Bookmark{Identified: len(identified) - len(page) + limit}, nil
	}
	from.Identified = len(identified)

	names, err := f.namesMeant(ctx, s)
	if err != nil || names.key == "" {
		return page, nil, err
	}
	examine := limit + len(identified) + 1
	if names.lastDigits != "" {
		examine = namesakesExamined
	}
	rows, err := f.named(ctx, names, from, examine)
	for _, row := range rows {
		if row.HasDigits && !slices.Contains(identified, row.ID) {
			if len(page) == limit {
				return page, &from, nil
			}
			page = append(page, row.ID)
		}
		from.Key, from.ID = row.Key, row.ID
	}
	if len(rows) == examine {
		return page, &from, nil
	}
	return page, nil, err
}

func (f Finder) newest(ctx context.Context, from Bookmark, limit int) ([]id.Customer, *Bookmark, error) {
	found, err := queries.On(f.DB).ListNewestCustomers(ctx, cmp.Or(from.ID, id.Customer(uuid.Max)), limit+1)
	if len(found) > limit {
		return found[:limit], &Bookmark{ID: found[limit-1]}, nil
	}
	return found, nil, err
}

// identified returns the customers whose external id the text is, or whose id, device or account it names.
func (f Finder) identified(ctx context.Context, text string) ([]id.Customer, error) {
	found, err := queries.On(f.DB).ListCustomersByExternalID(ctx, typed.Normal(text))
	if err != nil {
		return nil, err
	}
	things, err := f.Things(ctx, text)
	for _, thing := range things {
		if !thing.Customer.IsZero() && !slices.Contains(found, thing.Customer) {
			found = append(found, thing.Customer)
		}
	}
	return found, err
}

// nameRange is the names whose keys lie from one to another.
type nameRange struct{ key, lastKey, lastDigits string }

// namesMeant reads four digits at the end of a text as an account's last, unless someone's name has them.
func (f Finder) namesMeant(ctx context.Context, s CustomerSearch) (nameRange, error) {
	whole, err := f.rangeOf(ctx, s.Text, s.WholeNames)
	parts := nameAndLastDigits.FindStringSubmatch(plain(s.Text))
	if err != nil || parts == nil {
		return whole, err
	}
	if first, err := f.named(ctx, whole, Bookmark{}, 1); err != nil || len(first) > 0 {
		return whole, err
	}
	narrowed, err := f.rangeOf(ctx, parts[1], s.WholeNames)
	narrowed.lastDigits = parts[2]
	return narrowed, err
}

func (f Finder) rangeOf(ctx context.Context, name string, whole bool) (nameRange, error) {
	key, err := queries.On(f.DB).GetNameKey(ctx, name)
	if whole {
		return nameRange{key: key, lastKey: key}, err
	}
	return nameRange{key: key, lastKey: key + string(unicode.MaxRune)}, err
}

func (f Finder) named(ctx context.Context, names nameRange, after Bookmark, limit int) ([]queries.ListCustomersByNameRow, error) {
	return queries.On(f.DB).ListCustomersByName(ctx, queries.ListCustomersByNameParams{
		AfterKey: max(after.Key, names.key), AfterID: after.ID, LastKey: names.lastKey, LastDigits: names.lastDigits, MaxRows: limit,
	})
}
