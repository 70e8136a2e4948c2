package api_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAKeyIsKeptByEveryPostThatCreatesSomething(t *testing.T) {
	bank := setup(t)
	customer, other, maker := bank.NewCustomer(1000), bank.NewCustomer(0), bank.Operators[drive.Maker].Token
	write, ops := bank.Addresses.Write+"/v1/", bank.Addresses.Ops+"/ops/v1/"

	// keeps posts a body under a new key, and again after something else has happened. It returns the repeat's answer.
	keeps := func(address, token, id, body, different string, meanwhile func(created string)) rawReply {
		t.Helper()
		key := rand.Text()
		created := call(t, http.MethodPost, address, token, body, key).member(t, id)
		meanwhile(created)
		again := call(t, http.MethodPost, address, token, body, key)
		assert.Equal(t, created, again.member(t, id), address)
		assert.Equal(t, "true", again.header.Get("Idempotent-Replayed"), address)
		if different != "" {
			assert.Equal(t, "409 idempotency_key_reused", drive.Outcome(call(t, http.MethodPost, address, token, different, key)), address)
		}
		assert.Equal(t, "400 invalid_request Idempotency-Key", drive.Outcome(call(t, http.MethodPost, address, token, body, key, key)), address)
		return again
	}
	nothing := func(string) {}

	claims := write + "transfers/" + customer.Pay(other, 1).TransferID + "/claims"
	claim := keeps(claims, customer.Token, "claim_id", `{"reason": "a"}`, `{"reason": "b"}`, nothing).member(t, "claim_id")

	evidence := ops + "claims/" + claim + "/evidence"
	keeps(evidence, maker, "claim_id", `{"note": "a"}`, `{"note": "b"}`, func(string) { call(t, http.MethodPost, evidence, maker, `{"note": "c"}`) })
	assert.Len(t, drive.Must(bank.Ops(drive.Maker).GetClaimWithResponse(t.Context(), claim))(t).JSON200.Evidence, 2)

	delegations, terms := write+"accounts/"+customer.AccountID+"/delegations", `{"customer_id": "`+other.CustomerID+`", "access": "send", "daily_cap": %d}`
	keeps(delegations, customer.Token, "delegation_id", fmt.Sprintf(terms, 1), fmt.Sprintf(terms, 2), func(created string) {
		require.Equal(t, "204", drive.Outcome(call(t, http.MethodDelete, delegations+"/"+created, customer.Token, "")))
	}).member(t, "revoked_at")
	assert.Empty(t, drive.Must(customer.Write().ListDelegationsWithResponse(t.Context(), customer.AccountID, nil))(t).JSON200.Items)

	keeps(ops+"verifications", maker, "verification_id", "", "", func(created string) {
		drive.Eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, "done", call(t, http.MethodGet, ops+"verifications/"+created, maker, "").member(t, "status"))
		})
	})

	file := "Date,Reference,Amount\n" + time.Now().Add(-48*time.Hour).Format(time.DateOnly) + ",%s,1\n"
	keeps(ops+"statements?route=alternate", maker, "statement_id", fmt.Sprintf(file, rand.Text()), fmt.Sprintf(file, rand.Text()), nothing)

	keeps(serveSandbox(t, bank)+"/sandbox/customers", "", "items", `{"balance": 1}`, `{"balance": 2}`, nothing)
}
