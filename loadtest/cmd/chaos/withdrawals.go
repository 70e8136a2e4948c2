package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
	"github.com/wonjang/wonjang/shared/postgres"
)

// uploadAndWithdraw has one operator upload a wrong statement, and two withdraw it. Each step is repeated until it is answered.
func (a *actor) uploadAndWithdraw(ctx context.Context) {
	if a.bank.archiving.Load() {
		return
	}
	ops, reference := a.bank.opsAPI(), fmt.Sprint("wrong-", a.dice.Uint64())
	file := "Date,Reference,Amount\n2020-01-02," + reference + ",700\n"
	var statement *opsclient.Statement
	var request *opsclient.Approval
	steps := []func() bool{
		func() bool {
			reply, err := ops.UploadStatementWithBodyWithResponse(ctx, &opsclient.UploadStatementParams{Route: "alternate"}, "text/csv", strings.NewReader(file))
			if err == nil {
				statement = cmp.Or(reply.JSON201, reply.JSON200)
			}
			return statement != nil
		},
		func() bool {
			reply, err := ops.RequestWithdrawalWithResponse(ctx, statement.StatementID, opsclient.Withdrawal{Reason: "The wrong file"}, client.IdempotencyKey(reference))
			if err == nil {
				request = reply.JSON202
			}
			return request != nil
		},
		func() bool {
			reply, err := ops.ApproveWithResponse(ctx, request.ApprovalID, client.Bearer(a.bank.Operators[drive.Checker].Token))
			return err == nil && reply.JSON200 != nil
		},
	}
	for _, step := range steps {
		if eventually(ctx, 200*time.Millisecond, func() error { return unless(step()) }) != nil {
			return
		}
	}
	a.history.note(func(h *promise.History) { h.Withdrawn = append(h.Withdrawn, reference) })
}

func unless(done bool) error {
	if done {
		return nil
	}
	return errNotYet
}

// stillBroken returns those of some references that have a break, once the bank has had time to clear them.
func stillBroken(ctx context.Context, db postgres.Querier, references []string) (broken []string, err error) {
	_ = eventually(ctx, time.Second, func() error { // the checker names any that stay
		broken, err = postgres.All(ctx, db, pgx.RowTo[string], `SELECT reference FROM breaks WHERE status <> 'cleared' AND reference = ANY($1)`, references)
		return unless(err == nil && len(broken) == 0)
	})
	return broken, err
}
