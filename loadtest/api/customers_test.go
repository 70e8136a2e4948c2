package api_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

func named(bank drive.Bank, name string) *drive.Customer {
	return bank.NewCustomers(sandboxclient.NewCustomers{Name: &name, Balance: 100})[0]
}

// customersFound follows a search to its end, in the smallest pages.
func customersFound(t *testing.T, as *opsclient.ClientWithResponses, text string) (ids []string) {
	t.Helper()
	for params := (opsclient.SearchCustomersParams{Q: &text, Limit: new(1)}); ; {
		page, err := as.SearchCustomersWithResponse(t.Context(), &params)
		require.Equal(t, "200", drive.Result(page, err), text)
		for _, c := range page.JSON200.Items {
			ids = append(ids, c.CustomerID)
		}
		if params.Cursor = page.JSON200.NextCursor; params.Cursor == nil {
			return ids
		}
	}
}

func TestAnExternalIDBelongsToOneCustomer(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	maker, customers, token := bank.Ops(drive.Maker), bank.Addresses.Ops+"/ops/v1/customers", bank.Operators[drive.Maker].Token
	external, key, later := "kyc-"+rand.Text(), rand.Text(), bank.NewCustomer(0).CustomerID
	body := fmt.Sprintf(`{"name": "Before", "external_id": %q}`, external)
	first := call(t, http.MethodPost, customers, token, body, key)
	holder := first.member(t, "customer_id")

	clash := drive.Must(maker.CreateCustomerWithResponse(ctx, opsclient.NewCustomer{Name: "Another", ExternalID: external}))(t)
	require.Equal(t, "409 external_id_taken external_id", drive.Outcome(clash))
	assert.Equal(t, holder, clash.ApplicationProblemJSONDefault.CustomerID)
	assert.Equal(t, holder, call(t, http.MethodPatch, customers+"/"+later, token, fmt.Sprintf(`{"external_id": %q}`, external)).member(t, "customer_id"))

	moved := drive.Must(maker.AmendCustomerWithResponse(ctx, holder, opsclient.CustomerChange{Name: "After", ExternalID: external + "-2"}))(t).JSON200
	assert.Equal(t, [2]string{"After", external + "-2"}, [2]string{moved.Name, moved.ExternalID})
	require.Equal(t, "200", drive.Result(maker.AmendCustomerWithResponse(ctx, later, opsclient.CustomerChange{ExternalID: external})))
	assert.JSONEq(t, string(first.body), string(call(t, http.MethodPost, customers, token, body, key).body), "a retry gets the first reply")

	exactly := func(text string) []opsclient.Customer {
		return drive.Must(bank.Ops(drive.Support).SearchCustomersWithResponse(ctx, &opsclient.SearchCustomersParams{ExternalID: &text}))(t).JSON200.Items
	}
	require.Len(t, exactly(external), 1)
	assert.Equal(t, [2]string{later, "********" + external[len(external)-4:]}, [2]string{exactly(external)[0].CustomerID, exactly(external)[0].ExternalID})
	assert.Empty(t, exactly(strings.ToLower(external)))
	assert.Empty(t, exactly(later))

	for bad, field := range map[string]string{
		`{}`: "name or external_id", `{"name": " "}`: "name", `{"external_id": ""}`: "external_id", `{"external_id": "a "}`: "external_id",
		`{"external_id": null}`: "external_id", `{"external_id": "` + strings.Repeat("a", 256) + `"}`: "external_id", `{"status": "closed"}`: "status",
	} {
		assert.Equal(t, "400 invalid_request "+field, drive.Outcome(call(t, http.MethodPatch, customers+"/"+later, token, bad)), bad)
	}
	assert.Equal(t, "400 invalid_request q", drive.Outcome(call(t, http.MethodGet, customers+"?q=a&external_id=b", token, "")))
}

func TestARenamedCustomerHasTheNewNameEverywhereButInWhatIsKept(t *testing.T) {
	bank, ctx := setup(t), t.Context()
	before, after, external := "Old"+rand.Text(), "New"+rand.Text(), rand.Text()
	renamed, payer := named(bank, before), bank.NewCustomer(100)
	payer.Pay(renamed, 1)

	require.Equal(t, "200", drive.Result(bank.Ops(drive.Maker).AmendCustomerWithResponse(ctx, renamed.CustomerID, opsclient.CustomerChange{Name: after, ExternalID: external})))

	assert.Regexp(t, `^N\*+.$`, drive.Must(payer.Write().CheckRecipientWithResponse(ctx, renamed.Destination()))(t).JSON200.HolderName)
	assert.Regexp(t, `"N[^"]{28}"`, string(drive.Must(payer.Read().ListTransactionsWithResponse(ctx, payer.AccountID, nil))(t).Body))
	assert.Equal(t, []string{renamed.CustomerID}, customersFound(t, bank.Ops(drive.Maker), after))
	assert.Empty(t, customersFound(t, bank.Ops(drive.Maker), before))

	var kept string
	require.NoError(t, bank.Ledger().QueryRow(ctx, `SELECT string_agg(a::text, '') FROM audit_events a WHERE object_id = $1`,
		drive.Must(id.Parse[id.Customer](renamed.CustomerID))(t)).Scan(&kept))
	assert.Contains(t, kept, "customer.amend")
	for _, part := range bank.Parts() {
		kept += string(drive.Must(os.ReadFile(part.LogPath))(t))
	}
	for _, private := range []string{before, after, external} {
		assert.NotContains(t, strings.ToLower(kept), strings.ToLower(private))
	}
}

func TestACustomerIsFoundAsPeopleType(t *testing.T) {
	bank := setup(t)
	maker, support, tag := bank.Ops(drive.Maker), bank.Ops(drive.Support), rand.Text()[:12]+"Q"
	name := tag + " 김민준"
	one, namesake, longer := named(bank, name), named(bank, norm.NFD.String(name)), named(bank, name+"서")
	foreign, numbered := named(bank, tag+"X Nguyễn Đức O'Neil-Өлзий"), named(bank, tag+"Y Studio 2000")
	both := []string{one.CustomerID, namesake.CustomerID}
	number, lastDigits := one.AccountNumber, one.AccountNumber[8:]
	if lastDigits == namesake.AccountNumber[8:] || lastDigits == longer.AccountNumber[8:] {
		number = one.WithNewAccount("KRW", 1).AccountNumber
		lastDigits = number[8:]
	}

	for _, text := range []string{name, strings.ToLower(name), norm.NFD.String(name), width.Widen.String(tag) + "\u3000김 민 준\u200b", " " + tag + "김민준 "} {
		assert.Equal(t, append(both, longer.CustomerID), customersFound(t, maker, text), text)
		assert.Equal(t, both, customersFound(t, support, text), text)
	}
	for text, want := range map[string]*drive.Customer{
		one.CustomerID: one, strings.ToUpper(one.DeviceID): one, id.Short(one.AccountID): one,
		number: one, "097 " + number: one, "097" + number: one, "원장은행 " + number[:4] + "-" + number[4:]: one, width.Widen.String(number): one,
		name + " " + lastDigits: one, name + " ********" + lastDigits: one, "김민준 " + number: one,
		tag + "x nguyen duc oneil өЛЗИЙ": foreign, tag + "y studio 2000": numbered,
	} {
		assert.Equal(t, []string{want.CustomerID}, customersFound(t, support, text), text)
	}
	for _, text := range []string{"088 " + number, "신한은행 " + number, "%", "_", "-", tag + "%", name + " " + number[7:]} {
		assert.Empty(t, customersFound(t, maker, text), text)
	}

	assert.Len(t, customersFound(t, maker, tag), 5)
	for _, beginning := range []string{tag, tag + " 김", tag + " 김민", tag + " 김민 " + lastDigits} {
		assert.NotEmpty(t, customersFound(t, maker, beginning), beginning)
		assert.Empty(t, customersFound(t, support, beginning), "%s would spell out a masked name", beginning)
	}
	masked := string(drive.Must(support.SearchCustomersWithResponse(t.Context(), &opsclient.SearchCustomersParams{Q: &name}))(t).Body)
	assert.Contains(t, masked, "********"+lastDigits)
	assert.NotRegexp(t, "김민준|"+number, masked)

	// One text can be one customer's external id and others' name.
	drive.Must(maker.AmendCustomerWithResponse(t.Context(), foreign.CustomerID, opsclient.CustomerChange{ExternalID: name}))(t)
	assert.Equal(t, append([]string{foreign.CustomerID}, both...), customersFound(t, support, name))
}

func TestOfManyWhoRaceForAnExternalIDOneGetsItAndNobodyElseSuffers(t *testing.T) {
	bank := setup(t)
	sender, shop := bank.NewCustomer(1000), bank.NewCustomer(0)
	instances := []*opsclient.ClientWithResponses{bank.Ops(drive.Maker), makerAtSecondWriter(t, bank)}
	for range 5 {
		wanted := opsclient.NewCustomer{Name: "A Customer", ExternalID: rand.Text()}
		replies := drive.Race(t, 18, func(i int) (drive.Reply, error) {
			if i%3 == 2 {
				return sender.TrySend(rand.Text(), sender.Request(shop.Destination(), 1))
			}
			return instances[i%3].CreateCustomerWithResponse(t.Context(), wanted)
		})
		assert.Equal(t, map[string]int{"201": 1 + 6, "409 external_id_taken external_id": 11}, drive.Tally(replies))
	}
	assert.EqualValues(t, 30, shop.Account().LedgerBalance)
}
