package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

type customer = sandboxclient.Customer

// pairing chooses who pays whom, from two different customers picked at random.
type pairing func(one, another customer) (from, to customer)

func spread(one, another customer) (from, to customer) { return one, another }

func toBank(code string) pairing {
	return func(one, _ customer) (from, to customer) {
		return one, customer{BankCode: code, AccountNumber: "110123456789"} // which the simulator settles at once
	}
}

// into and outOf take an account that is not among those picked at random.
func into(merchant customer) pairing {
	return func(one, _ customer) (from, to customer) { return one, merchant }
}

func outOf(employer customer) pairing {
	return func(one, _ customer) (from, to customer) { return employer, one }
}

//nolint:gosec // not a secret
func (r rig) payments(choose pairing) load {
	return load{client: r.write, connections: r.Connections, success: fasthttp.StatusCreated, prepare: func(request *fasthttp.Request) {
		count := len(r.customers)
		first, step := rand.IntN(count), 1+rand.IntN(count-1)
		from, to := choose(r.customers[first], r.customers[(first+step)%count])
		prepareTransfer(request, from, to)
	}}
}

//nolint:gosec // not a secret
func prepareTransfer(request *fasthttp.Request, from, to customer) {
	request.Header.SetMethod(fasthttp.MethodPost)
	request.Header.SetRequestURI("/v1/transfers")
	request.Header.SetContentType("application/json")
	request.Header.Set("Authorization", "Bearer "+from.Token)
	request.Header.Set("Idempotency-Key", fmt.Sprintf("%018x%018x", rand.Uint64(), rand.Uint64())) // as long and as scattered as a UUID
	fmt.Fprintf(request.BodyWriter(),
		`{"source_account_id":"%s","destination":{"bank_code":"%s","account_number":"%s"},"amount":1000,"currency":"KRW","memo":"점심"}`,
		from.AccountID, to.BankCode, to.AccountNumber)
}

func (r rig) balances() load {
	return load{client: r.read, connections: r.Connections, success: fasthttp.StatusOK, prepare: func(request *fasthttp.Request) {
		prepareRead(request, r.customers[rand.IntN(len(r.customers))]) //nolint:gosec // not a secret
	}}
}

func prepareRead(request *fasthttp.Request, of customer) {
	request.Header.SetRequestURI("/v1/accounts/" + of.AccountID + "/balance")
	request.Header.Set("Authorization", "Bearer "+of.Token)
}
