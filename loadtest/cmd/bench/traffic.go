package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

type customer = sandboxclient.Customer

// pairing chooses who pays whom, from two different customers picked at random.
type pairing func(one, another *customer) (from, to *customer)

func spread(one, another *customer) (from, to *customer) { return one, another }

func toBank(code string) pairing {
	return into(customer{BankCode: code, AccountNumber: "110123456789"}) // which the simulator settles at once
}

// into and outOf take an account that is not among those picked at random.
func into(merchant customer) pairing {
	return func(one, _ *customer) (from, to *customer) { return one, &merchant }
}

func outOf(employer customer) pairing {
	return func(one, _ *customer) (from, to *customer) { return &employer, one }
}

func (r rig) payments(choose pairing) load { return r.paymentsWith(choose, "") }

// paymentsWith adds some JSON to the end of each transfer's members.
//
//nolint:gosec // not a secret
func (r rig) paymentsWith(choose pairing, members string) load {
	return load{address: r.bank.Addresses.Write, connections: r.Connections, success: http.StatusCreated, write: func(into []byte) []byte {
		count := len(r.customers)
		first, step := rand.IntN(count), 1+rand.IntN(count-1)
		from, to := choose(&r.customers[first], &r.customers[(first+step)%count])
		return appendTransfer(into, from, to, members)
	}}
}

//nolint:gosec // not a secret
func appendTransfer(request []byte, from, to *customer, members string) []byte {
	body := appendAll(make([]byte, 0, 256), `{"source_account_id":"`, from.AccountID, `","destination":{"bank_code":"`, to.BankCode,
		`","account_number":"`, to.AccountNumber, `"},"amount":1000,"currency":"KRW","memo":"점심"`, members, `}`)
	request = appendAll(request, "POST /v1/transfers HTTP/1.1\r\nHost: bank\r\nAuthorization: Bearer ", from.Token,
		"\r\nContent-Type: application/json\r\nContent-Length: ", strconv.Itoa(len(body)))
	request = fmt.Appendf(request, "\r\nIdempotency-Key: %018x%018x\r\n\r\n", rand.Uint64(), rand.Uint64()) // as long and as scattered as a UUID
	return append(request, body...)
}

func (r rig) interbank() load { return r.payments(toBank("088")) }

func (r rig) balances() load {
	return load{address: r.bank.Addresses.Read, connections: r.Connections, success: http.StatusOK, write: func(into []byte) []byte {
		return appendRead(into, &r.customers[rand.IntN(len(r.customers))]) //nolint:gosec // not a secret
	}}
}

func appendRead(request []byte, of *customer) []byte {
	return appendAll(request, "GET /v1/accounts/", of.AccountID, "/balance HTTP/1.1\r\nHost: bank\r\nAuthorization: Bearer ", of.Token, "\r\n\r\n")
}

func appendAll(into []byte, texts ...string) []byte {
	for _, text := range texts {
		into = append(into, text...)
	}
	return into
}
