package tables

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/write-service/internal/domain/book"
)

func TestEveryLookupOfTheBookCanBeLoaded(t *testing.T) {
	t.Parallel()
	loaded := slices.Clone(Locked)
	for _, table := range inCommit {
		for _, read := range table.reads {
			loaded = append(loaded, read.lookups...)
		}
	}
	assert.Equal(t, names(book.Lookups), names(loaded))
}

func names(lookups []book.Lookup) (sorted []string) {
	for _, lookup := range lookups {
		sorted = append(sorted, lookup.String())
	}
	slices.Sort(sorted)
	return sorted
}
