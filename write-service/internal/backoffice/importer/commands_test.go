package importer

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/importfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
)

func TestNothingIsImportedIntoALedgerThatIsNotReadyForIt(t *testing.T) {
	t.Parallel()
	for want, c := range map[error]struct {
		mode     mode.Mode
		approval id.Approval
		imported int
	}{
		imports.ErrNotApproved: {mode.Normal, id.Approval{}, 5},
		errBankClosed:          {mode.ReadOnly, id.New[id.Approval](), 5},
		errGoneBack:            {mode.Normal, id.New[id.Approval](), 4},
		nil:                    {mode.Normal, id.New[id.Approval](), 6}, // another run has been quicker
	} {
		b, stored := book.New(), &imports.Import{ID: id.New[id.Import](), Approval: c.approval, Imported: imports.Tally{Customers: c.imported}}
		b.Terms.Mode = c.mode
		book.Imports.Load(b, stored)
		after, err := book.Decide(b, &AddCustomers{Import: stored.ID, From: 5, Customers: []importfile.Customer{{ExternalID: "c1", Name: "Ann"}}})
		assert.Equal(t, want, err)
		assert.Equal(t, *stored, after)
		assert.Empty(t, book.Customers.ChangesIn(b.Stages()[0]))
	}
}
