package tables

import (
	"context"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

const isOpen = `status IN ('RECEIVED', 'VALIDATED', 'RESERVED', 'UNKNOWN')`

// FindTransfer returns a transfer, whoever sent it, if its period is attached.
func FindTransfer(ctx context.Context, db postgres.Querier, wanted id.Transfer) (transfer.Transfer, error) {
	return oneTransfer(ctx, db, ` AND `+isAttached, wanted)
}

// FindTransferToShow also returns one that has stayed when its period was detached. That lacks its postings, and nothing can be done to it.
func FindTransferToShow(ctx context.Context, db postgres.Querier, wanted id.Transfer) (transfer.Transfer, error) {
	return oneTransfer(ctx, db, ``, wanted)
}

// FindTransferSeenBy returns a transfer of which a customer is the sender, the source's owner or an escrow's recipient.
func FindTransferSeenBy(ctx context.Context, db postgres.Querier, viewer id.Customer, wanted id.Transfer) (transfer.Transfer, error) {
	// CASE keeps the planner on the primary key.
	return oneTransfer(ctx, db, ` AND `+isAttached+` AND CASE WHEN $2 IN (caller_id, owner_id, recipient_id) THEN true END`, wanted, viewer)
}

// TransfersByID returns those of some transfers that exist, in no particular order.
func TransfersByID(ctx context.Context, db postgres.Querier, wanted ...id.Transfer) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, whereAmong, withLowest(wanted)...)
}

// DueTransfers returns those of some transfers whose next action is due at a time.
func DueTransfers(ctx context.Context, db postgres.Querier, among []id.Transfer, now time.Time) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, whereAmong+` AND next_action_at <= $3`, append(withLowest(among), now)...)
}

// WithTransfers reads the transfer that each of some rows is about, and joins the two.
func WithTransfers[Row, Joined any](ctx context.Context, db postgres.Querier, rows []Row, about func(Row) id.Transfer, join func(Row, transfer.Transfer) Joined) ([]Joined, error) {
	ids := make([]id.Transfer, len(rows))
	for i, row := range rows {
		ids[i] = about(row)
	}
	transfers, err := Transfers.All(ctx, db, `JOIN unnest($1::uuid[]) WITH ORDINALITY AS wanted (id, place) USING (id)
		WHERE period >= first_period_with($2) ORDER BY place`, withLowest(ids)...)
	if err == nil && len(transfers) < len(rows) { // none is ever deleted
		return nil, problem.Archived("A transfer in this list")
	}
	joined := make([]Joined, len(transfers))
	for i, t := range transfers {
		joined[i] = join(rows[i], t)
	}
	return joined, err
}

// OpenTransfersOfDevice returns the open transfers that a device sent. One whose device
// is not recorded may be this one's, and is returned too.
func OpenTransfersOfDevice(ctx context.Context, db postgres.Querier, device customer.Device) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, `WHERE `+isOpen+` AND caller_id = $1 AND coalesce(device_id, $2) = $2`,
		device.Customer, device.ID)
}

// OpenTransfersOfDelegates returns the open transfers that were sent under a delegation whose terms a device set,
// even one that has ended since. One whose device is not recorded may be this one's, and counts too.
func OpenTransfersOfDelegates(ctx context.Context, db postgres.Querier, device customer.Device) ([]transfer.Transfer, error) {
	// CASE keeps the planner on the owner's index.
	return Transfers.All(ctx, db, `WHERE owner_id = $1
		AND CASE WHEN `+isOpen+` THEN (SELECT coalesce(d.device_id, $2) = $2 FROM delegations d WHERE d.id = transfers.delegation_id) END`,
		device.Customer, device.ID)
}

// CustomerTransfers is some of one customer's transfers. Each has an index of its own.
type CustomerTransfers struct{ condition string }

// The lists of a customer's transfers.
var (
	SentTransfers      = CustomerTransfers{`rail <> 'adjustment' AND caller_id = $1`}
	OpenSentTransfers  = CustomerTransfers{isOpen + ` AND caller_id = $1`}
	DelegatedTransfers = CustomerTransfers{`owner_id = $1`}     // that delegates sent from the customer's accounts
	IncomingEscrows    = CustomerTransfers{`recipient_id = $1`} // that are held for the customer
)

const newestFirst = ` ORDER BY created_at DESC, id DESC LIMIT $4`

const beforePlace = ` AND (created_at, id) < ($2, $3)` + newestFirst

func (c CustomerTransfers) page() string { return `WHERE ` + c.condition + beforePlace }

// List returns the transfers of attached periods that come before a time and id, newest first.
func (c CustomerTransfers) List(ctx context.Context, db postgres.Querier, of id.Customer, beforeTime time.Time, beforeID id.Transfer, limit int) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, `WHERE `+isAttached+` AND `+c.condition+beforePlace, of, beforeTime, beforeID, limit)
}

// ListTransfersInvolving is SentTransfers, DelegatedTransfers and IncomingEscrows as one list.
func ListTransfersInvolving(ctx context.Context, db postgres.Querier, of id.Customer, beforeTime time.Time, beforeID id.Transfer, limit int) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, `WHERE id = ANY (ARRAY(
		(SELECT id FROM transfers `+SentTransfers.page()+`) UNION ALL
		(SELECT id FROM transfers `+DelegatedTransfers.page()+`) UNION ALL
		(SELECT id FROM transfers `+IncomingEscrows.page()+`)))`+newestFirst, of, beforeTime, beforeID, limit)
}

// ListTransfers returns the transfers of attached periods whose ids are below before, highest first.
func ListTransfers(ctx context.Context, db postgres.Querier, before id.Transfer, limit int) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, `WHERE `+isAttached+` AND `+pageByID, before, limit)
}

// ListTransfersNeedingAttention is ListTransfers for those that wait for an operator.
func ListTransfersNeedingAttention(ctx context.Context, db postgres.Querier, before id.Transfer, limit int) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, `WHERE attention IS NOT NULL AND `+pageByID, before, limit)
}

// ListUnfinishedTransfers is ListTransfers for those that are on the agenda or wait for an
// operator. Every open transfer is among them.
func ListUnfinishedTransfers(ctx context.Context, db postgres.Querier, before id.Transfer, limit int) ([]transfer.Transfer, error) {
	return Transfers.All(ctx, db, `WHERE id = ANY (ARRAY(
		(SELECT transfer_id FROM agenda WHERE transfer_id < $1 ORDER BY transfer_id DESC LIMIT $2) UNION ALL
		(SELECT id FROM transfers WHERE attention IS NOT NULL AND `+pageByID+`))) ORDER BY id DESC LIMIT $2`, before, limit)
}
