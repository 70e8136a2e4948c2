package notification

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const (
	// maxPending is how many notifications may be pending before nothing more is added.
	maxPending   = 10_000
	queryTimeout = 5 * time.Second
)

// queue holds the notifications that the gateway has yet to accept.
type queue struct{ db postgres.DB }

// owedAbout returns the notifications that some subjects call for and do not have.
func (q queue) owedAbout(ctx context.Context, some subjects) ([]Notification, error) {
	ofTransfers, transfersErr := q.owedForTransfers(ctx, some.transfers)
	ofDevices, devicesErr := q.owedForDevices(ctx, some.devices)
	ofLegs, legsErr := q.owedForLegs(ctx, some.transactions)
	ofBatches, batchesErr := q.owedForBatches(ctx, some.batches)
	return slices.Concat(ofTransfers, ofDevices, ofLegs, ofBatches), cmp.Or(transfersErr, devicesErr, legsErr, batchesErr)
}

// owedForTransfers starts with the newest transfer. One that the ledger does not know calls for nothing.
func (q queue) owedForTransfers(ctx context.Context, transfers []id.Transfer) (owed []Notification, err error) {
	rows, err := queries.On(q.db).ListTransfersToNotify(ctx, transfers)
	for _, row := range rows {
		s := transferState{sender: row.Sender, recipient: row.Recipient, known: row.KnownKinds, isLine: !row.BatchID.IsZero()}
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

func (q queue) owedForDevices(ctx context.Context, devices []id.Device) (owed []Notification, err error) {
	if len(devices) == 0 {
		return nil, nil
	}
	rows, err := queries.On(q.db).ListDevicesToNotify(ctx, devices)
	for _, device := range rows {
		tell := func(kind Kind, at time.Time) {
			if !at.IsZero() && !slices.Contains(device.KnownKinds, string(kind)) {
				owed = append(owed, Notification{ID{device.ID, kind}, at, Data{Device: device.ID, Customer: device.CustomerID}})
			}
		}
		tell(Enrolled, device.CreatedAt)
		tell(Revoked, device.RevokedAt)
	}
	return owed, err
}

func (q queue) owedForBatches(ctx context.Context, batches []id.Batch) (owed []Notification, err error) {
	if len(batches) == 0 {
		return nil, nil
	}
	rows, err := queries.On(q.db).ListBatchesToNotify(ctx, batches)
	for _, batch := range rows {
		data := Data{Batch: batch.ID, Customer: batch.Payer, Account: batch.SourceAccountID, Amount: batch.TotalAmount, Currency: batch.Currency, Lines: batch.Lines}
		refused := bulk.Batch{Version: batch.Version, StopReason: transfer.Reason(batch.StopReason)}.Refused()
		if !refused && !slices.Contains(batch.KnownKinds, string(Accepted)) {
			owed = append(owed, Notification{ID{batch.ID, Accepted}, batch.CreatedAt, data})
		}
		if !batch.FinishedAt.IsZero() && !slices.Contains(batch.KnownKinds, string(Finished)) {
			data.Posted, data.Reason = new(batch.Posted), transfer.Reason(batch.StopReason)
			owed = append(owed, Notification{ID{batch.ID, Finished}, batch.FinishedAt, data})
		}
	}
	return owed, err
}

func (q queue) add(ctx context.Context, notifications []Notification) error {
	if len(notifications) == 0 {
		return nil
	}
	add := queries.AddNotificationsParams{Now: clock.Now()}
	for _, n := range notifications {
		body, err := n.body()
		if err != nil {
			return fmt.Errorf("encode %s: %w", n.ID, err)
		}
		add.Subjects = append(add.Subjects, n.ID.About)
		add.Kinds = append(add.Kinds, string(n.ID.Kind))
		add.Bodies = append(add.Bodies, body)
	}
	return queries.On(q.db).AddNotifications(ctx, add)
}

// count returns how many notifications are pending and how many are dead letters, each up to maxPending.
func (q queue) count(ctx context.Context) (pending, dead int, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	counted, err := queries.On(q.db).CountUndeliveredNotifications(ctx, maxPending)
	return counted.Pending, counted.Dead, err
}

// delivery is one try at delivering a notification.
type delivery struct {
	id   ID
	try  int // counted from 1
	body []byte
}

// claim takes some of the notifications that are due, and keeps other senders from them for a lease.
func (q queue) claim(ctx context.Context, limit int, lease time.Duration) (claimed []delivery, err error) {
	now, err := clock.Trusted()
	if err != nil {
		return nil, err
	}
	rows, err := queries.On(q.db).ClaimDueNotifications(ctx, queries.ClaimDueNotificationsParams{Now: now, Lease: lease, MaxRows: limit})
	for _, row := range rows {
		claimed = append(claimed, delivery{ID{row.TransferID, Kind(row.Kind)}, row.Tries, row.Body})
	}
	return claimed, err
}

// rescheduleStranded makes notifications due that are put off for longer than any pause.
// A clock that was ahead leaves such notifications behind.
func (q queue) rescheduleStranded(ctx context.Context, longestPause time.Duration) error {
	now, err := clock.Trusted()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryTimeout)
	defer cancel()
	return queries.On(q.db).RescheduleStrandedNotifications(ctx, now, now.Add(longestPause))
}

// result is how a delivery ended.
type result struct {
	delivery
	answer answer
	pause  *time.Duration // until the next try, if there is to be one
}

func (r result) status() Status {
	switch {
	case r.answer.accepted():
		return Delivered
	case r.pause == nil:
		return Dead
	}
	return Pending
}

func (q queue) recordResults(ctx context.Context, results []result) error {
	record := queries.RecordNotificationResultsParams{Now: clock.Now(), Pauses: make([]time.Duration, len(results))}
	for i, r := range results {
		record.Subjects = append(record.Subjects, r.id.About)
		record.Kinds = append(record.Kinds, string(r.id.Kind))
		record.Tries = append(record.Tries, r.try)
		record.Statuses = append(record.Statuses, string(r.status()))
		record.Answers = append(record.Answers, r.answer.String())
		if r.pause != nil {
			record.Pauses[i] = *r.pause
		}
	}
	return queries.On(q.db).RecordNotificationResults(ctx, record)
}
