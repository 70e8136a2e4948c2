package api_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// openTo lists all that each scope opens. A new route is closed, or fails the test until it has been thought about here.
var openTo = map[string][]string{
	"customers":              {"createCustomer", "searchCustomers", "getCustomer", "openAccount", "enrolDevice"},
	"ledger:read":            {"getTrialBalance", "getBalance", "getJournal", "getFeed", "getTransaction", "listTransactions", "getChartAccount", "listChartAccounts", "getHold", "listHolds"},
	"ledger:post":            {"postTransaction", "reverseTransaction", "defineAccount", "placeHold", "releaseHold"},
	"ledger:debit_customers": nil,
}

// needNoToken is the operations that are the same to a back end as to a stranger.
var needNoToken = []string{"getHealth", "getReadiness", "acceptInvitation", "createToken"}

func TestAScopeOpensItsOwnRoutesAndNoOther(t *testing.T) {
	testbed.Slow(t)
	bank := setup(t)
	paths, pathParameter := pathsOf(t, openapi.Ops, openapi.Ledger), regexp.MustCompile(`\{\w+\}`)

	for scope, want := range openTo {
		token := drive.Must(bank.NewBackEnd(scope).SignIn(t.Context()))(t).AccessToken
		var open, documented []string
		for template, path := range paths {
			for method, operation := range path.Operations() {
				if slices.Contains(needNoToken, operation.OperationID) {
					continue
				}
				address := bank.Addresses.Ops + pathParameter.ReplaceAllString(template, "none")
				if method == http.MethodGet && operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, "q") != nil {
					address += "?q=someone"
				}
				if drive.Outcome(call(t, method, address, token, "")) != "403 forbidden" {
					open = append(open, operation.OperationID)
				}
				if operation.Security != nil && slices.ContainsFunc(*operation.Security, func(r openapi3.SecurityRequirement) bool { return slices.Contains(r["backEnd"], scope) }) {
					documented = append(documented, operation.OperationID)
				}
			}
		}
		assert.ElementsMatch(t, want, open, scope)
		assert.ElementsMatch(t, want, documented, "%s, in the document", scope)
		assert.Equal(t, "401 invalid_token", drive.Outcome(call(t, http.MethodGet, bank.Addresses.Write+"/v1/transfers", token, "")))
	}
	assert.Regexp(t, `wonjang_service_requests_total\{outcome="forbidden",service="system-\w+"\} [1-9]`, drive.Metrics(t, bank.Addresses.WriteMetrics))
	assert.Regexp(t, `wonjang_service_sign_ins_total\{outcome="issued"\} [1-9]`, drive.Metrics(t, bank.Addresses.WriteMetrics))
}

func TestABackEndSignsACustomerUpOnceWhateverIsLost(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	backEnd, second := bank.NewBackEnd("customers"), secondOps(t, bank)
	phone, phoneKey := drive.NewKey(t)
	hasOneOfEach := func(applicant string, ids [3]string) {
		t.Helper()
		found := drive.Must(bank.OpsAs(backEnd).SearchCustomersWithResponse(ctx, &opsclient.SearchCustomersParams{Q: &applicant}))(t).JSON200.Items
		require.Len(t, found, 1)
		customer := drive.Must(bank.Ops(drive.Maker).GetCustomerWithResponse(ctx, found[0].CustomerID))(t).JSON200
		require.Len(t, customer.Accounts, 1)
		require.Len(t, customer.Devices, 1)
		stored := [3]string{customer.CustomerID, customer.Accounts[0].AccountID, customer.Devices[0].DeviceID}
		assert.Equal(t, ids, stored)
	}

	// The first reply to each of the four calls, the one for a token included, is lost after the bank has acted.
	var replies atomic.Int64
	lossy := httptest.NewServer(&httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true},
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(drive.Must(url.Parse(backEnd.OpsURL))(t)) },
		ModifyResponse: func(*http.Response) error {
			if replies.Add(1)%2 == 1 {
				return io.ErrUnexpectedEOF
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	defer lossy.Close()
	unlucky, applicant := backEnd, rand.Text()
	unlucky.OpsURL, unlucky.Audience = lossy.URL, backEnd.OpsURL
	ids := drive.Must(drive.SignUp(ctx, unlucky.Ops(), "김민지", applicant, phoneKey))(t)
	assert.EqualValues(t, 8, replies.Load())
	hasOneOfEach(applicant, ids)
	app := &writeclient.ClientWithResponses{ClientInterface: &writeclient.Client{Server: "http://" + bank.Addresses.Write, Client: backEnd.HTTP}}
	assert.NotEmpty(t, drive.Must(client.Device{ID: ids[2], Key: phone}.SignIn(ctx, app))(t).Token)

	backEnd = rotate(t, bank, backEnd)
	assert.Equal(t, ids, drive.Must(drive.SignUp(ctx, bank.OpsAs(backEnd), "김민지", applicant, phoneKey))(t), "with another key and another token")
	hasOneOfEach(applicant, ids)

	applicant = rand.Text()
	raced := drive.Race(t, 8, func(i int) ([3]string, error) {
		at := backEnd
		at.OpsURL = []string{backEnd.OpsURL, second}[i%2]
		return drive.SignUp(ctx, at.Ops(), "김민지", applicant, phoneKey)
	})
	require.Len(t, slices.Compact(raced), 1)
	hasOneOfEach(applicant, raced[0])

	sameKey, made := client.IdempotencyKey(rand.Text()), map[string]bool{}
	for _, caller := range []*opsclient.ClientWithResponses{bank.OpsAs(backEnd), bank.OpsAs(bank.NewBackEnd("customers")), bank.Ops(drive.Maker)} {
		made[drive.Must(caller.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Ann"}, sameKey))(t).JSON201.CustomerID] = true
	}
	assert.Len(t, made, 3, "each caller's keys are its own")
}

func TestABackEndReadsOneCustomerAndNoMoney(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	ops, applicant := bank.OpsAs(bank.NewBackEnd("customers")), rand.Text()
	_, phoneKey := drive.NewKey(t)
	ids := drive.Must(drive.SignUp(ctx, ops, "김민지", applicant, phoneKey))(t)

	read := drive.Must(ops.GetCustomerWithResponse(ctx, ids[0]))(t)
	assert.Equal(t, []string{"김민지", applicant, ids[1], ids[2]}, []string{read.JSON200.Name, read.JSON200.ExternalID, read.JSON200.Accounts[0].AccountID, read.JSON200.Devices[0].DeviceID})
	for _, reply := range []drive.Reply{
		read,
		drive.Must(ops.OpenAccountWithResponse(ctx, ids[0], opsclient.NewAccount{}, client.IdempotencyKey(applicant+"account")))(t),
		drive.Must(ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "김민지", ExternalID: applicant}, client.IdempotencyKey(applicant+"customer")))(t),
	} {
		assert.Less(t, reply.StatusCode(), 300)
		assert.NotRegexp(t, `balance|version|used_today`, string(reply.GetBody()))
	}
	for _, other := range []string{"김민지", ids[0], ids[2], read.JSON200.Accounts[0].AccountNumber, applicant[:20]} {
		assert.Empty(t, drive.Must(ops.SearchCustomersWithResponse(ctx, &opsclient.SearchCustomersParams{Q: &other}))(t).JSON200.Items, other)
	}
	assert.Equal(t, "403 forbidden", drive.Result(ops.SearchCustomersWithResponse(ctx, nil)))
}

func TestABackEndEnrolsANewPhoneAtOnceAndUnderItsOwnName(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	backEnd, customer := bank.NewBackEnd("customers"), bank.NewCustomer(1000)
	ops, name := bank.OpsAs(backEnd), drive.Must(bank.Ops(drive.Support).GetServiceWithResponse(ctx, backEnd.ClientID))(t).JSON200.Name
	correlation := rand.Text()
	tagged := edit(func(r *http.Request) { r.Header.Set("X-Correlation-Id", correlation) })
	phone, phoneKey := drive.NewKey(t)

	enrolled := drive.Must(ops.EnrolDeviceWithResponse(ctx, customer.CustomerID, opsclient.NewDevice{PublicKeyPem: phoneKey}, tagged))(t)
	require.Equal(t, "201", drive.Outcome(enrolled))
	device := enrolled.JSON201.DeviceID
	assert.NotEmpty(t, drive.Must(client.Device{ID: device, Key: phone}.SignIn(ctx, customer.Write()))(t).Token)
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, fmt.Sprintf("%+v", bank.Inbox.Read(customer.CustomerID, "")), device)
	})
	assert.Equal(t, []string{"service:" + name + " device.enrol requested", "service:" + name + " device.enrol allowed"},
		drive.Column[string](bank, `SELECT concat_ws(' ', actor_type, action, decision) FROM audit_events WHERE correlation_id = $1 ORDER BY occurred_at`, correlation))

	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).RevokeDeviceWithResponse(ctx, customer.CustomerID, device)))
	assert.Equal(t, "409 key_revoked", drive.Result(ops.EnrolDeviceWithResponse(ctx, customer.CustomerID, opsclient.NewDevice{PublicKeyPem: phoneKey})),
		"a late repeat does not let a stolen phone back in")

	paid := customer.Pay(bank.NewCustomer(0), 1).TransferID
	require.Equal(t, "403 forbidden", drive.Result(ops.CancelTransferWithResponse(ctx, paid)))
	timeline := string(drive.Must(bank.Ops(drive.Support).GetTimelineWithResponse(ctx, paid))(t).Body)
	assert.Equal(t, 2, strings.Count(timeline, name), timeline)
}

func TestOneOperatorCannotPointABackEndAtSomeoneElsesAccount(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	ops, victim := bank.OpsAs(bank.NewBackEnd("customers")), bank.NewCustomer(1000)
	amendThenEnrol := func(customer, change string) string {
		require.Equal(t, "200", drive.Outcome(call(t, http.MethodPatch, bank.Addresses.Ops+"/ops/v1/customers/"+customer, bank.Operators[drive.Maker].Token, change)))
		_, phoneKey := drive.NewKey(t)
		return drive.Result(ops.EnrolDeviceWithResponse(ctx, customer, opsclient.NewDevice{PublicKeyPem: phoneKey}))
	}

	assert.Equal(t, "201", amendThenEnrol(victim.CustomerID, `{"name": "A new name"}`))
	assert.Equal(t, "409 external_id_amended", amendThenEnrol(victim.CustomerID, `{"external_id": "`+rand.Text()+`"}`))
	brandNew := drive.Must(ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Ann"}))(t).JSON201.CustomerID
	assert.Equal(t, "201", amendThenEnrol(brandNew, `{"external_id": "`+rand.Text()+`"}`), "there is nothing to take")

	enrolTwice := func(by *opsclient.ClientWithResponses) (second string) {
		added := drive.Must(by.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Ann", ExternalID: rand.Text()}))(t).JSON201.CustomerID
		for range 2 {
			_, phoneKey := drive.NewKey(t)
			second = drive.Result(ops.EnrolDeviceWithResponse(ctx, added, opsclient.NewDevice{PublicKeyPem: phoneKey}))
		}
		return second
	}
	assert.Equal(t, "409 external_id_amended", enrolTwice(bank.Ops(drive.Maker)), "an id that was there from the start is one person's word too")
	assert.Equal(t, "201", enrolTwice(ops))
	checked := drive.Must(ops.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Ann", ExternalID: rand.Text()}))(t).JSON201.CustomerID
	assert.Equal(t, "409 external_id_fixed",
		drive.Outcome(call(t, http.MethodPatch, bank.Addresses.Ops+"/ops/v1/customers/"+checked, bank.Operators[drive.Maker].Token, `{"external_id": "freed"}`)))
	_, phoneKey := drive.NewKey(t)
	assert.Equal(t, "400 invalid_request reason", drive.Result(ops.EnrolDeviceWithResponse(ctx, brandNew, opsclient.NewDevice{PublicKeyPem: phoneKey, Reason: "Checked"})))
}
