package notification

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// owedAbout returns all the notifications that the ledger calls for about some subjects, whatever became of them.
func owedAbout(ctx context.Context, db postgres.DB, some subjects) ([]Notification, error) {
	ofTransfers, transfersErr := owedForTransfers(ctx, db, some.transfers)
	ofDevices, devicesErr := owedForDevices(ctx, db, some.devices)
	ofLegs, legsErr := owedForLegs(ctx, db, some.transactions)
	ofBatches, batchesErr := owedForBatches(ctx, db, some.batches)
	return append(ofTransfers, slices.Concat(ofDevices, ofLegs, ofBatches)...), cmp.Or(transfersErr, devicesErr, legsErr, batchesErr)
}

// owedAboutAny is owedAbout for ids that may each be of a transfer, a leg, a device or a batch.
func owedAboutAny(ctx context.Context, db postgres.DB, ids [][16]byte) ([]Notification, error) {
	var asTransfers, asOthers subjects
	unexplained := map[[16]byte]bool{}
	for _, each := range ids {
		asTransfers.transfers, unexplained[each] = append(asTransfers.transfers, each), true
	}
	owed, err := owedAbout(ctx, db, asTransfers)
	for _, n := range owed {
		delete(unexplained, n.ID.About)
	}
	if err != nil || len(unexplained) == 0 {
		return owed, err
	}
	var legs [][16]byte
	for each := range unexplained {
		legs, asOthers.devices, asOthers.batches = append(legs, each), append(asOthers.devices, each), append(asOthers.batches, each)
	}
	if asOthers.transactions, err = queries.On(db).ListVouchersOfLegs(ctx, legs); err != nil {
		return nil, err
	}
	others, err := owedAbout(ctx, db, asOthers)
	return append(owed, slices.DeleteFunc(others, func(n Notification) bool { return !unexplained[n.ID.About] })...), err
}

// lookUp works out what some notifications say. One whose subject has left the ledger is left out.
func lookUp(ctx context.Context, db postgres.DB, ids []ID) (map[ID]Notification, error) {
	owed, err := owedAboutAny(ctx, db, subjectsOf(ids))
	found := make(map[ID]Notification, len(owed))
	for _, n := range owed {
		found[n.ID] = n
	}
	return found, err
}

// owedForTransfers starts with the newest transfer. One that the ledger does not know calls for nothing.
func owedForTransfers(ctx context.Context, db postgres.DB, transfers [][16]byte) (owed []Notification, err error) {
	if len(transfers) == 0 {
		return nil, nil
	}
	transfers = newestOnce(transfers)
	rows, err := queries.On(db).ListTransfersToNotify(ctx, transfers, transfers[len(transfers)-1])
	owed = make([]Notification, 0, 2*len(rows))
	for _, row := range rows {
		s := transferState{sender: row.Sender, recipient: row.Recipient, isLine: !row.BatchID.IsZero()}
		s.ID, s.Rail, s.CreatedAt, s.Amount, s.Currency = row.ID, transfer.Rail(row.Rail), row.CreatedAt, row.Amount, row.Currency
		s.Source, s.DestinationAccount = row.SourceAccountID, row.DestinationAccountID
		s.StandingOrder, s.Fee = row.StandingOrderID, money.Amount(row.Fee)
		if err := (*tables.Steps)(&s.Steps).ScanBytes(row.Steps); err != nil {
			return nil, fmt.Errorf("read the steps of %s: %w", row.ID, err)
		}
		if row.Refund != nil {
			if err := json.Unmarshal(row.Refund, &s.NetworkState.Refund); err != nil {
				return nil, fmt.Errorf("read the refund of %s: %w", row.ID, err)
			}
		}
		owed = append(owed, s.owed()...)
	}
	return owed, err
}

func owedForDevices(ctx context.Context, db postgres.DB, devices []id.Device) (owed []Notification, err error) {
	if len(devices) == 0 {
		return nil, nil
	}
	rows, err := queries.On(db).ListDevicesToNotify(ctx, devices)
	for _, device := range rows {
		tell := func(kind Kind, at time.Time) {
			if !at.IsZero() {
				owed = append(owed, Notification{ID: ID{device.ID, kind}, At: at, Data: Data{Device: device.ID, Customer: device.CustomerID}})
			}
		}
		tell(Enrolled, device.CreatedAt)
		tell(Revoked, device.RevokedAt)
	}
	return owed, err
}

func owedForBatches(ctx context.Context, db postgres.DB, batches []id.Batch) (owed []Notification, err error) {
	if len(batches) == 0 {
		return nil, nil
	}
	rows, err := queries.On(db).ListBatchesToNotify(ctx, batches)
	for _, batch := range rows {
		data := Data{Batch: batch.ID, Customer: batch.Payer, Account: batch.SourceAccountID, Amount: batch.TotalAmount, Currency: batch.Currency, Lines: batch.Lines}
		refused := bulk.Batch{Version: batch.Version, StopReason: transfer.Reason(batch.StopReason)}.Refused()
		if !refused {
			owed = append(owed, Notification{ID: ID{batch.ID, Accepted}, At: batch.CreatedAt, Data: data})
		}
		if !batch.FinishedAt.IsZero() {
			data.Posted, data.Reason = new(batch.Posted), transfer.Reason(batch.StopReason)
			owed = append(owed, Notification{ID: ID{batch.ID, Finished}, At: batch.FinishedAt, Data: data})
		}
	}
	return owed, err
}
