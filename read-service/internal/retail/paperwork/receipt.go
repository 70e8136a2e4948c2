package paperwork

import (
	"context"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/token"
)

var errNotPosted = problem.New(problem.Conflict, "not_posted", "A transfer has a receipt only once its money has moved.")

// Receipt returns the caller's copy of a transfer's receipt. Whoever may see both accounts gets the sender's.
func (i *Issuer) Receipt(ctx context.Context, caller token.Session, wanted id.Transfer) (history.Receipt, error) {
	// A transfer that does not exist has no accounts. It goes on, to be refused just as a stranger's is.
	t, err := i.ledger.Transfer(ctx, wanted)
	archived := problem.IsArchived(err)
	if err != nil && !problem.IsMissing(err) && !archived {
		return history.Receipt{}, err
	}
	role := history.Source
	if _, err = i.balances.Balance(ctx, caller, t.Source, 0); problem.IsMissing(err) {
		role = history.Destination
		_, err = i.balances.Balance(ctx, caller, t.Destination, 0)
	}
	switch {
	case archived && problem.IsMissing(err), err == nil && t.Booked() && t.Whole.PostedAt.IsZero(): // the transfer may outlast its posting
		return history.Receipt{}, problem.Archived("Any transfer with that id")
	case problem.IsMissing(err), err == nil && role == history.Destination && !t.Booked():
		return history.Receipt{}, problem.Missing("transfer")
	case err != nil:
		return history.Receipt{}, err
	case !t.Booked():
		return history.Receipt{}, errNotPosted
	}
	zone, err := i.zone()
	if err != nil {
		return history.Receipt{}, err
	}
	return t.ReceiptFor(role, zone), nil
}
