package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// bookTwiceAtOnce uploads a charge, asks for it to be booked to two accounts, and approves both requests at
// once. Verification finds a break that was booked twice, and one that says so and was not.
func (a *actor) bookTwiceAtOnce(ctx context.Context) {
	if a.bank.archiving.Load() {
		return
	}
	ops, reference := a.bank.opsAPI(), fmt.Sprint("charge-", a.dice.Uint64())
	file := strings.NewReader("Date,Reference,Amount\n2020-01-02," + reference + ",-500\n")
	uploaded, err := ops.UploadStatementWithBodyWithResponse(ctx, &opsclient.UploadStatementParams{Route: "alternate"}, "text/csv", file)
	if err != nil || uploaded.JSON201 == nil {
		return
	}
	lines, err := ops.ListStatementLinesWithResponse(ctx, uploaded.JSON201.StatementID, nil)
	if err != nil || lines.JSON200 == nil || len(lines.JSON200.Items) == 0 {
		return
	}
	var requests []string
	for _, account := range []opsclient.BookingAccount{opsclient.BookingAccountFees, opsclient.BookingAccountSuspense} {
		asked, err := ops.RequestBookingWithResponse(ctx, lines.JSON200.Items[0].BreakID,
			&opsclient.RequestBookingParams{IdempotencyKey: reference + string(account)}, opsclient.Booking{Account: account, Reason: "The tariff has it"})
		if err == nil && asked.JSON202 != nil {
			requests = append(requests, asked.JSON202.ApprovalID)
		}
	}
	var approving sync.WaitGroup
	for _, request := range requests {
		approving.Go(func() {
			_ = eventually(ctx, 200*time.Millisecond, func() error { // whichever way it ends, the books have to be right
				reply, err := ops.ApproveWithResponse(ctx, request, client.Bearer(a.bank.Operators[drive.Checker].Token))
				return unless(err == nil && reply.StatusCode() < http.StatusInternalServerError)
			})
		})
	}
	approving.Wait()
}
