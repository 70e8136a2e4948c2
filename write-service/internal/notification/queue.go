package notification

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const (
	// longQueue is how many may be pending before nothing more is added.
	longQueue   = 10_000
	queryBudget = 5 * time.Second
)

var (
	//go:embed sql/standings.sql
	standingsSQL string
	//go:embed sql/untold_devices.sql
	untoldDevicesSQL string
	//go:embed sql/add.sql
	addSQL string
	//go:embed sql/count.sql
	countSQL string
	//go:embed sql/claim.sql
	claimSQL string
	//go:embed sql/settle.sql
	settleSQL string
)

// database is a pool or a transaction.
type database interface {
	postgres.Querier
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
}

// queue holds the notifications that the gateway has yet to accept.
type queue struct{ db database }

// owedFor returns the notifications that transfers call for and do not have, newest
// transfer first. A transfer that the ledger does not know calls for none.
func (q queue) owedFor(ctx context.Context, transfers []id.Transfer) (owed []Notification, err error) {
	standings, err := postgres.All(ctx, q.db, func(row pgx.CollectableRow) (s standing, err error) {
		err = row.Scan(&s.ID, &s.Rail, &s.Amount, &s.Currency, (*transfer.StoredSteps)(&s.Steps), &s.CreatedAt, &s.Source, &s.DestinationAccount, &s.Network.Refund,
			&s.sender, &s.recipient, &s.known)
		return s, err
	}, standingsSQL, transfers)
	for _, s := range standings {
		owed = append(owed, s.owed()...)
	}
	return owed, err
}

func (q queue) owedAbout(ctx context.Context, some subjects) ([]Notification, error) {
	ofTransfers, transfersErr := q.owedFor(ctx, some.transfers)
	ofDevices, devicesErr := q.owedForDevices(ctx, some.devices)
	return append(ofTransfers, ofDevices...), cmp.Or(transfersErr, devicesErr)
}

// owedForDevices is owedFor for devices.
func (q queue) owedForDevices(ctx context.Context, devices []id.Device) ([]Notification, error) {
	if len(devices) == 0 {
		return nil, nil
	}
	return postgres.All(ctx, q.db, func(row pgx.CollectableRow) (n Notification, err error) {
		err = row.Scan(&n.Data.Device, &n.Data.Customer, &n.At)
		n.ID, n.At = ID{n.Data.Device, Enrolled}, n.At.UTC()
		return n, err
	}, untoldDevicesSQL, devices)
}

func (q queue) add(ctx context.Context, notifications []Notification) error {
	if len(notifications) == 0 {
		return nil
	}
	letters := make([]letter, len(notifications))
	for i, n := range notifications {
		body, err := n.body()
		if err != nil {
			return fmt.Errorf("encode %s: %w", n.ID, err)
		}
		letters[i] = letter{id: n.ID, body: body}
	}
	_, err := q.db.Exec(ctx, addSQL, append(postgres.Columns(letters, func(l letter) []any {
		return []any{l.id.About, string(l.id.Kind), l.body}
	}), clock.Now())...)
	return err
}

// count stops at longQueue.
func (q queue) count(ctx context.Context) (pending, dead int, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryBudget)
	defer cancel()
	err = q.db.QueryRow(ctx, countSQL, longQueue).Scan(&pending, &dead)
	return pending, dead, err
}

// letter is a queued notification, on one of its tries.
type letter struct {
	id   ID
	try  int
	body []byte
}

func (q queue) claim(ctx context.Context, most int, lease time.Duration) ([]letter, error) {
	now, err := clock.Trusted()
	if err != nil {
		return nil, err
	}
	return postgres.All(ctx, q.db, func(row pgx.CollectableRow) (l letter, err error) {
		err = row.Scan(&l.id.About, &l.id.Kind, &l.try, &l.body)
		return l, err
	}, claimSQL, most, lease, now)
}

// bringBack makes due some of those that are put off for longer than any pause, as by a clock that was ahead.
func (q queue) bringBack(ctx context.Context, longestPause time.Duration) error {
	now, err := clock.Trusted()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), queryBudget)
	defer cancel()
	_, err = q.db.Exec(ctx, `UPDATE notification_queue SET due_at = $1 WHERE (transfer_id, kind) IN (
		SELECT transfer_id, kind FROM notification_queue WHERE due_at > $2 LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED)`, now, now.Add(longestPause))
	return err
}

// ending is how a try ended.
type ending struct {
	letter
	answer answer
	pause  *time.Duration // until the next try, if there is to be one
}

func (e ending) status() Status {
	switch {
	case e.answer.accepted():
		return Delivered
	case e.pause == nil:
		return Dead
	}
	return Pending
}

func (q queue) settle(ctx context.Context, endings []ending) error {
	_, err := q.db.Exec(ctx, settleSQL, append(postgres.Columns(endings, func(e ending) []any {
		return []any{e.id.About, string(e.id.Kind), e.try, e.answer.accepted(), e.answer.String(), e.pause}
	}), clock.Now())...)
	return err
}
