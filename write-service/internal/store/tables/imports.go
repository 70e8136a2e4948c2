package tables

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
)

// Imports is the table of files from another core. The lock of a row lets one run at a time add to its import.
var Imports = describe("imports", "import", byID,
	identifier("id", func(i *imports.Import) *id.Import { return &i.ID }),
	text("sha256", func(i *imports.Import) *string { return &i.SHA256 }).fixed(),
	text("encoding", func(i *imports.Import) *string { return &i.Encoding }).fixed(),
	plain("total", "json", func(i *imports.Import) *imports.Tally { return &i.Total }).fixed(),
	plain("checked_at", "timestamptz", func(i *imports.Import) *time.Time { return &i.CheckedAt }).fixed(),
	identifier("approval_id", func(i *imports.Import) *id.Approval { return &i.Approval }),
	plain("imported", "json", func(i *imports.Import) *imports.Tally { return &i.Imported }),
	plain("stopped_at", "timestamptz", func(i *imports.Import) **time.Time { return &i.StoppedAt }),
	plain("finished_at", "timestamptz", func(i *imports.Import) **time.Time { return &i.FinishedAt }),
)

var importsInBatch = inBatch{
	lock:  new(loadBy(book.Imports.Index, book.Imports, Imports, `WHERE id = ANY($1)`)),
	write: updateAndInsert(book.Imports, Imports),
}

// FindImport returns one import.
func FindImport(ctx context.Context, db postgres.Querier, wanted id.Import) (imports.Import, error) {
	return Imports.One(ctx, db, `WHERE id = $1`, wanted)
}

// ImportOfFile returns a file's import, which is zero if it has none.
func ImportOfFile(ctx context.Context, db postgres.Querier, file imports.File) (imports.Import, error) {
	found, err := Imports.All(ctx, db, `WHERE sha256 = $1 AND encoding = $2`, file.SHA256, file.Encoding)
	if len(found) == 0 {
		return imports.Import{}, err
	}
	return found[0], err
}

// ListImports returns imports whose ids are below before, highest first.
func ListImports(ctx context.Context, db postgres.Querier, before id.Import, limit int) ([]imports.Import, error) {
	return Imports.All(ctx, db, `WHERE `+pageByID, before, limit)
}
