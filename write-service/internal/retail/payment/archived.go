package payment

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// archiveWatch tells whether a list of a customer's transfers, or of anyone's, may go on in history that is
// detached. It asks before the list is read and after, since a period may be attached or detached meanwhile.
type archiveWatch struct {
	pool    *pgxpool.Pool
	of      id.Customer
	atFirst bool
}

func watchArchive(ctx context.Context, pool *pgxpool.Pool, of id.Customer) (archiveWatch, error) {
	atFirst, err := queries.On(pool).MayHaveArchivedTransfers(ctx, of)
	return archiveWatch{pool, of, atFirst}, err
}

// intoArchive is for a list that has come to the end of what is attached. If more may be archived,
// the page has a next, after the last place that it examined. A page that examined nothing is refused.
func intoArchive[Place any](ctx context.Context, archive archiveWatch, last *Place) (next *Place, err error) {
	switch now, err := queries.On(archive.pool).MayHaveArchivedTransfers(ctx, archive.of); {
	case err != nil || !now && !archive.atFirst:
		return nil, err
	case last == nil:
		return nil, problem.Archived("Any transfer that is older")
	}
	return last, nil
}
