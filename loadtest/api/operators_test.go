package api_test

import (
	"crypto/rand"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func adjust(t *testing.T, as *opsclient.ClientWithResponses, c *drive.Customer, key string, direction opsclient.Direction, amount int64) *opsclient.RequestAdjustmentReply {
	t.Helper()
	return drive.Must(as.RequestAdjustmentWithResponse(t.Context(), c.AccountID,
		&opsclient.RequestAdjustmentParams{IdempotencyKey: key}, opsclient.Adjustment{Amount: amount, Direction: &direction, Reason: "A test"}))(t)
}

func TestFundingWaitsForASecondOperatorAndHappensOnce(t *testing.T) {
	bank := setup(t)
	customer, maker, checker, ctx := bank.NewCustomer(0), bank.Ops(drive.Maker), bank.Ops(drive.Checker), t.Context()
	key := rand.Text()

	requested := adjust(t, maker, customer, key, "credit", 7000)
	require.Equal(t, "202", drive.Outcome(requested))
	approval := requested.JSON202.ApprovalID
	assert.Equal(t, approval, adjust(t, maker, customer, key, "credit", 7000).JSON202.ApprovalID)
	assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(adjust(t, maker, customer, key, "credit", 7001)))
	assert.Equal(t, "403 maker_checker_violation", drive.Result(maker.ApproveWithResponse(ctx, approval)))
	assert.Zero(t, customer.Account().LedgerBalance)

	replies := drive.Race(t, 10, func(int) (*opsclient.ApproveReply, error) { return checker.ApproveWithResponse(ctx, approval) })

	assert.Equal(t, map[string]int{"200": 10}, drive.Tally(replies))
	assert.EqualValues(t, 7000, customer.Account().LedgerBalance)
	assert.Equal(t, "409 already_decided", drive.Result(checker.RejectWithResponse(ctx, approval)))
	bank.CheckBooks()
}

func TestADebitThatIsNotCoveredStaysPending(t *testing.T) {
	bank := setup(t)
	customer, checker, ctx := bank.NewCustomer(100), bank.Ops(drive.Checker), t.Context()
	approval := adjust(t, bank.Ops(drive.Maker), customer, rand.Text(), "debit", 101).JSON202.ApprovalID

	assert.Equal(t, "422 insufficient_funds", drive.Result(checker.ApproveWithResponse(ctx, approval)))
	pending := drive.Must(checker.ListApprovalsWithResponse(ctx, &opsclient.ListApprovalsParams{Status: new(opsclient.ApprovalStatusPending)}))(t)
	assert.Contains(t, string(pending.Body), approval)

	assert.Equal(t, "200", drive.Result(checker.RejectWithResponse(ctx, approval)))
	assert.Equal(t, "409 already_decided", drive.Result(checker.ApproveWithResponse(ctx, approval)))
	assert.EqualValues(t, 100, customer.Account().LedgerBalance)
}

func TestEachRoleDoesOnlyItsOwnWork(t *testing.T) {
	bank := setup(t)
	customer, ctx := bank.NewCustomer(0), t.Context()

	for _, role := range []opsclient.Role{"support", "operator", "approver", "admin"} {
		as := bank.OpsWith(bank.NewOperator(role).Token)
		approval := adjust(t, bank.Ops(drive.Maker), customer, rand.Text(), "credit", 1).JSON202.ApprovalID
		for _, try := range []struct {
			needs   opsclient.Role
			outcome string
		}{
			{role, drive.Result(as.GetAccountWithResponse(ctx, customer.AccountID))},
			{"operator", drive.Result(as.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "A Customer"}))},
			{"operator", drive.Result(as.OpenAccountWithResponse(ctx, customer.CustomerID, opsclient.NewAccount{}))},
			{"operator", drive.Result(as.SetLimitsWithResponse(ctx, customer.CustomerID, opsclient.LimitChange{Daily: new(int64(1))}))},
			{"operator", drive.Result(as.FreezeAccountWithResponse(ctx, customer.AccountID))},
			{"operator", drive.Result(as.RevokeDeviceWithResponse(ctx, customer.CustomerID, customer.DeviceID))},
			{"operator", drive.Outcome(adjust(t, as, customer, rand.Text(), "credit", 1))},
			{"approver", drive.Result(as.ApproveWithResponse(ctx, approval))},
			{"admin", drive.Result(as.CreateOperatorWithResponse(ctx, opsclient.NewOperator{Name: rand.Text(), Roles: []opsclient.Role{"support"}}))},
		} {
			if try.needs == role {
				assert.Regexp(t, `^20\d$`, try.outcome, role)
			} else {
				assert.Equal(t, "403 forbidden", try.outcome, "%s did the work of %s", role, try.needs)
			}
		}
	}
	assert.EqualValues(t, 1, customer.Account().LedgerBalance)
}

// The summary of each operation that changes something ends with its role, as in "(approver)".
func TestEveryChangeNeedsItsDocumentedRoleAndIsAudited(t *testing.T) {
	testbed.Slow(t)
	bank := setup(t)
	roles := []opsclient.Role{"support", "operator", "approver", "admin"}
	pathParameter, roleInSummary := regexp.MustCompile(`\{\w+\}`), regexp.MustCompile(`\((\w+(?: or \w+)?)\)$`)
	allBut := map[string]string{} // the token of someone who has every role but those
	for _, lacks := range []string{"support", "operator", "approver", "admin", "operator or admin"} {
		allBut[lacks] = bank.NewOperator(slices.DeleteFunc(slices.Clone(roles), func(r opsclient.Role) bool { return strings.Contains(lacks, string(r)) })...).Token
	}

	for template, path := range drive.Must(openapi3.NewLoader().LoadFromData(openapi.Ops))(t).Paths.Map() {
		for method, operation := range path.Operations() {
			if operation.Security != nil { // it is open to anyone
				continue
			}
			name, target := method+" "+template, bank.Addresses.Ops+pathParameter.ReplaceAllString(template, "none")
			assert.Equal(t, "401 invalid_token", drive.Outcome(call(t, method, target, "opk_nobody", "")), name)
			if method == http.MethodGet {
				continue
			}
			role := roleInSummary.FindStringSubmatch(operation.Summary)
			require.NotNil(t, role, name)
			refused := call(t, method, target, allBut[role[1]], "") // the role is judged before the missing body
			assert.Equal(t, "403 forbidden", drive.Outcome(refused), name)
			assert.Equal(t, []string{"requested", "declined forbidden"}, decisionsOn(t, bank, refused), name)
		}
	}
}

func TestARequestThatCannotBeReadIsAuditedToo(t *testing.T) {
	bank := setup(t)
	refused := call(t, http.MethodPost, bank.Addresses.Ops+"/ops/v1/customers", bank.Operators[drive.Maker].Token, `{"name": `)
	assert.Equal(t, http.StatusBadRequest, refused.status)
	assert.Equal(t, []string{"requested", "declined invalid_request"}, decisionsOn(t, bank, refused))
}

// decisionsOn returns what the audit trail has about the request that got a reply.
func decisionsOn(t *testing.T, bank drive.Bank, reply rawReply) []string {
	t.Helper()
	rows, _ := bank.Ledger().Query(t.Context(), `
		SELECT trim(concat_ws(' ', decision, reason_code)) FROM audit_events WHERE correlation_id = $1 ORDER BY occurred_at`, reply.header.Get("X-Correlation-Id"))
	return drive.Must(pgx.CollectRows(rows, pgx.RowTo[string]))(t)
}

func TestSupportSeesNamesAndNumbersMasked(t *testing.T) {
	bank := setup(t)
	customer := bank.NewCustomers(sandboxclient.NewCustomers{Name: new("받는분")})[0]

	masked := drive.Must(bank.Ops(drive.Support).GetCustomerWithResponse(t.Context(), customer.CustomerID))(t)
	whole := drive.Must(bank.Ops(drive.Maker).GetCustomerWithResponse(t.Context(), customer.CustomerID))(t)

	assert.Equal(t, "받*분", masked.JSON200.Name)
	assert.NotContains(t, string(masked.Body), customer.AccountNumber)
	assert.Equal(t, "받는분", whole.JSON200.Name)
	assert.Equal(t, customer.AccountNumber, whole.JSON200.Accounts[0].AccountNumber)
}

func TestADisabledOperatorIsOut(t *testing.T) {
	bank := setup(t)
	admin, ctx := bank.NewOperator("admin"), t.Context()
	as := bank.OpsWith(admin.Token)

	assert.Equal(t, "409 name_taken", drive.Result(as.CreateOperatorWithResponse(ctx, opsclient.NewOperator{Name: "MAKER", Roles: admin.Roles})))
	assert.Equal(t, "409 cannot_disable_self", drive.Result(as.DisableOperatorWithResponse(ctx, admin.OperatorID)))
	assert.NotContains(t, string(drive.Must(as.ListOperatorsWithResponse(ctx, nil))(t).Body), `"token":`)
	assert.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).DisableOperatorWithResponse(ctx, admin.OperatorID)))
	assert.Equal(t, "401 invalid_token", drive.Result(as.ListOperatorsWithResponse(ctx, nil)))
}

func TestFreezingLimitsAndClosingActAtOnce(t *testing.T) {
	bank := setup(t)
	sender, shop, ops, ctx := bank.NewCustomer(1000).WritingTo(secondWriter(t, bank)), bank.NewCustomer(0), bank.Ops(drive.Maker), t.Context()
	send := func(amount int64) string {
		return drive.Outcome(sender.Send(rand.Text(), sender.Request(shop.Destination(), amount)))
	}

	require.Equal(t, "200", drive.Result(ops.FreezeAccountWithResponse(ctx, sender.AccountID)))
	assert.Equal(t, "422 account_inactive", send(1))
	require.Equal(t, "200", drive.Result(ops.UnfreezeAccountWithResponse(ctx, sender.AccountID)))
	assert.Equal(t, "201", send(600))

	// A limit may be lowered to less than is already used.
	require.Equal(t, "200", drive.Result(ops.SetLimitsWithResponse(ctx, sender.CustomerID, opsclient.LimitChange{Daily: new(int64(500))})))
	assert.Equal(t, "422 limit_exceeded", send(1))
	require.Equal(t, "200", drive.Result(ops.SetLimitsWithResponse(ctx, sender.CustomerID, opsclient.LimitChange{Daily: new(int64(1000))})))

	assert.Equal(t, "409 account_not_empty", drive.Result(ops.CloseAccountWithResponse(ctx, sender.AccountID)))
	assert.Equal(t, "201", send(400))
	assert.Equal(t, "200", drive.Result(ops.CloseAccountWithResponse(ctx, sender.AccountID)))
	assert.Equal(t, "409 account_closed", drive.Result(ops.UnfreezeAccountWithResponse(ctx, sender.AccountID)))
	assert.Equal(t, "422 account_inactive", drive.Outcome(shop.Send("back", shop.Request(sender.Destination(), 1))))
}

func TestAnOperatorsBadInputIsNamed(t *testing.T) {
	bank := setup(t)
	customer, ops, ctx := bank.NewCustomer(0), bank.Ops(drive.Maker), t.Context()

	for _, try := range [][2]string{
		{"name", drive.Result(ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: " "}))},
		{"name", drive.Result(ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "a\x00b"}))},
		{"limits.daily", drive.Result(ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "A", Limits: &opsclient.LimitChange{Daily: new(int64(-1))}}))},
		{"currency", drive.Result(ops.OpenAccountWithResponse(ctx, customer.CustomerID, opsclient.NewAccount{Currency: new("CHF")}))},
		{"public_key_pem", drive.Result(ops.EnrolDeviceWithResponse(ctx, customer.CustomerID, opsclient.NewDevice{PublicKeyPem: customer.DeviceKeyPem}))},
		{"amount", drive.Outcome(adjust(t, ops, customer, rand.Text(), "credit", 0))},
		{"direction", drive.Outcome(adjust(t, ops, customer, rand.Text(), "sideways", 1))},
		{"roles", drive.Result(ops.CreateOperatorWithResponse(ctx, opsclient.NewOperator{Name: "new", Roles: []opsclient.Role{"root"}}))},
	} {
		assert.Equal(t, "400 invalid_request "+try[0], try[1])
	}
	assert.Equal(t, "404 not_found", drive.Result(ops.OpenAccountWithResponse(ctx, "cus_nobody", opsclient.NewAccount{})))
	assert.Equal(t, "404 not_found", drive.Result(ops.RevokeDeviceWithResponse(ctx, bank.NewCustomer(0).CustomerID, customer.DeviceID)))
	assert.Equal(t, "404 not_found", drive.Result(ops.ApproveWithResponse(ctx, "apr_nothing")))
}
