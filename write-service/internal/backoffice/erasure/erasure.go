// Package erasure removes what identifies a former customer: their name, their memos and their keys.
// It changes no entry, amount or audit record, so seals and archives verify as they did before.
//
// Approving an erasure only marks the customer, and adds a row to pending_erasures in the same commit.
// The work is done here, a page at a time. Each step can be repeated, so a run that is cut short starts again.
package erasure

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/job"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

const jobName = "erase"

var customersErased = promauto.NewCounter(prometheus.CounterOpts{
	Name: "wonjang_customers_erased_total", Help: "Customers whose erasure is complete.",
})

// Eraser carries out the erasures that two operators have agreed on.
type Eraser struct {
	Pool  *pgxpool.Pool
	Trail audittrail.Trail
}

// Job returns the job that finishes each erasure which its approver did not wait for.
func (e Eraser) Job() job.Job {
	return job.Job{Name: jobName, Every: time.Minute, Work: func(ctx context.Context, _ job.Run) error {
		pending, err := queries.On(e.Pool).ListPendingErasures(ctx)
		for _, each := range pending {
			err = errors.Join(err, e.Erase(ctx, audit.BySystem(jobName), each))
		}
		return err
	}}
}

// Erase carries out a customer's erasure. It does nothing unless that has been approved, and is not yet complete.
func (e Eraser) Erase(ctx context.Context, origin audit.Origin, wanted id.Customer) error {
	leaver, err := tables.FindCustomer(ctx, e.Pool, wanted)
	if err != nil || leaver.Status() != customer.Erasing {
		return err
	}
	for page, err := range transfersOf(ctx, e.Pool, leaver) {
		if err == nil {
			err = e.eraseFromTransfers(ctx, leaver.ID, page)
		}
		if err != nil {
			return err
		}
	}
	if err := e.eraseFromVouchers(ctx, leaver); err != nil {
		return err
	}
	if err := queries.On(e.Pool).EraseFromHolds(ctx, leaver.ID); err != nil {
		return err
	}
	if err := queries.On(e.Pool).EraseFromStandingOrders(ctx, leaver.ID); err != nil {
		return err
	}
	if err := queries.On(e.Pool).ForgetRecipientNames(ctx, leaver.ID); err != nil {
		return err
	}
	if err := e.eraseFromOwnBatches(ctx, leaver.ID); err != nil {
		return err
	}
	if err := queries.On(e.Pool).EraseFromCustomer(ctx, leaver.ID, leaver.ID.String()); err != nil {
		return err
	}
	return e.finish(ctx, origin, leaver.ID)
}

// eraseFromTransfers erases the text of some transfers, and of the statement lines, breaks, requests, standing orders and batches that are about them.
func (e Eraser) eraseFromTransfers(ctx context.Context, leaver id.Customer, page []id.Transfer) error {
	if err := queries.On(e.Pool).EraseFromTransfers(ctx, leaver, untyped(page)); err != nil {
		return err
	}
	if err := queries.On(e.Pool).EraseFromOrdersPaying(ctx, leaver, untyped(page)); err != nil {
		return err
	}
	return e.eraseFromBatchesOf(ctx, leaver, page)
}

// untyped returns ids as a function of the database's takes them.
func untyped[T id.Any](ids []T) [][16]byte {
	raw := make([][16]byte, len(ids))
	for i, each := range ids {
		raw[i] = each
	}
	return raw
}

// finish removes the name, which the earlier steps needed in order to find it in other people's memos.
func (e Eraser) finish(ctx context.Context, origin audit.Origin, leaver id.Customer) error {
	var finished int64
	err := pgx.BeginFunc(ctx, e.Pool, func(tx pgx.Tx) (err error) {
		if finished, err = queries.On(tx).FinishErasure(ctx, leaver); err != nil || finished == 0 {
			return err // with no error, another run has finished first
		}
		return e.Trail.Write(ctx, tx, clock.Now(), origin.Does("customer.erased", audit.On(leaver)).Allowed(nil))
	})
	if err == nil {
		customersErased.Add(float64(finished))
	}
	return err
}
