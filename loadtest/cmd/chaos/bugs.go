package main

import "github.com/wonjang/wonjang/deploy/sandbox"

// bugs are mistakes that a ledger could well have. They show that the checker can fail.
var bugs = []bug{
	{"blind-resend", "P2", sandbox.WriteProgram, []patch{{
		"write-service/internal/interbank/gateway/gateway.go", "func (c *Client) Pay(",
		`func (c *Client) Pay(ctx context.Context, t transfer.Transfer, from transfer.Party) rail.CallRecord {
			if first := c.payOnce(ctx, t, from); first.Result().Kind != rail.Unknown {
				return first
			}
			return c.payOnce(ctx, t, from)
		}
		func (c *Client) payOnce(`,
	}}},

	{"posting-key-forgotten", "P2", sandbox.WriteProgram, []patch{
		{"write-service/internal/backoffice/staff/transactions.go", "CallerOf(*r.backEnd, r.Key.Text)", "CallerOf(*r.backEnd, command.ID.String())"},
	}},

	{"stale-order-paid", "P2", sandbox.WriteProgram, []patch{
		{"write-service/internal/retail/standingorder/pay.go", "case due.Stale(b.Now):", "case false:"},
	}},

	{"no-version-guard", "P7", sandbox.ReadProgram, []patch{
		{"read-service/internal/store/projection/keep.lua", "tonumber(had_version) > tonumber(version)", "false"},
	}},

	{"reply-before-commit", "P4", sandbox.WriteProgram, []patch{{
		"write-service/internal/store/groupcommit/attempt.go", `statements.Queue("COMMIT")`,
		`for i, call := range calls {
			if fmt.Sprintf("%T", answers[i].result) == "payment.Result" {
				call.Finish(answers[i].result, answers[i].refusal)
			}
		}
		statements.Queue("COMMIT")`,
	}, { // so that the real answer, when it comes, goes nowhere
		"shared/batch/queue.go", "c.out, c.err = out, err",
		`select {
		case <-c.done:
			return
		default:
		}
		c.out, c.err = out, err`,
	}}},

	{"cancelled-wait-is-success", "P4", sandbox.WriteProgram, []patch{
		{"shared/postgres/standby.go", `notice.Routine == "SyncRepWaitForLSN"`, "false"},
	}},

	{"read-before-standby", "P4", sandbox.ReadProgram, []patch{
		{"read-service/internal/store/ledger/records.go", "postgres.QueueConfirmation(pipeline)", ""},
	}},

	{"timeout-is-failure", "P5", sandbox.WriteProgram, []patch{
		{"write-service/internal/interbank/clearing/evaluate.go", "return e.stillUnknown()", "return e.failOrReroute(transfer.NeverProcessed, transfer.NotProcessed, false)"},
	}},

	{"input-ignored", "P12", sandbox.WriteProgram, []patch{
		{"shared/httpapi/server.go", "refuseUndocumented(config.OpenAPI)", "refuseUndocumented(nil)"},
	}},

	{"any-clock-believed", "P7", sandbox.ReadProgram, []patch{
		{"shared/clock/clock.go", "const Tolerance = 2 * time.Second", "const Tolerance = 24 * time.Hour"},
	}},

	{"refusal-is-failure", "P13", sandbox.WriteProgram, []patch{
		{"write-service/internal/interbank/iso20022/reason.go", "len(reasons) == 0 || slices.ContainsFunc(reasons, unlisted)", "len(reasons) == 0 && unlisted != nil"},
	}},

	{"upload-believed", "P13", sandbox.WriteProgram, []patch{
		{"write-service/internal/interbank/reconcile/compare.go", "all.finding = provenByUpload", "all.finding = provenPaid"},
	}},

	{"sign-out-ignored", "P7", sandbox.ReadProgram, []patch{
		{"read-service/internal/domain/access/access.go", "case signedOut:", "case signedOut && false:"},
	}},
}
