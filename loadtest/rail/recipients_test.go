package rail_test

import (
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestARecipientsNameIsMaskedAtAnyBank(t *testing.T) {
	s := shared(t)
	asker, closed := s.NewCustomer(0), s.NewCustomer(0)
	holder := s.NewCustomers(sandboxclient.NewCustomers{Name: new("받는분")})[0]
	drive.Must(s.Ops(drive.Maker).CloseAccountWithResponse(t.Context(), closed.AccountID))(t)

	for _, c := range [][3]string{
		{"097", holder.AccountNumber[:4] + "-" + holder.AccountNumber[4:], "200 받*분"},
		{"097", closed.AccountNumber, "404 recipient_not_found"},
		{"097", "1", "404 recipient_not_found"},
		{"088", "110123456789", "200 시* 고* 신한은행"},
		{"004", "110123456789", "200 시* 고* KB국민은행"}, // on its alternate
		{"088", "110123450001", "404 recipient_not_found"},
		{"999", "110123456789", "404 recipient_not_found"},
		{"002", "110123456789", "503 unavailable"},
		{"88", "110123456789", "400 invalid_request bank_code"},
		{"097", "clearing-KRW", "400 invalid_request account_number"},
	} {
		reply := drive.Must(asker.Write().CheckRecipientWithResponse(t.Context(), writeclient.Destination{BankCode: c[0], AccountNumber: c[1]}))(t)
		got := drive.Outcome(reply)
		if reply.JSON200 != nil {
			got = words(got, reply.JSON200.HolderName, reply.JSON200.BankName)
		}
		assert.Equal(t, c[2], got)
	}
}

func TestRecipientChecksAreRationedAcrossInstances(t *testing.T) {
	s := shared(t)
	asker, other := s.NewCustomer(0), s.NewCustomer(0)
	instances := []*drive.Customer{asker, asker.WritingTo(drive.Must(s.AddService(t.Context(), sandbox.WriteProgram, "--roles", "api"))(t).Address)}

	var mu sync.Mutex
	answers := map[string]int{}
	var guesses sync.WaitGroup
	for i := range 50 {
		guesses.Go(func() {
			reply, err := instances[i%2].Write().CheckRecipientWithResponse(t.Context(), writeclient.Destination{BankCode: "097", AccountNumber: strconv.Itoa(i)})
			if assert.NoError(t, err) {
				mu.Lock()
				defer mu.Unlock()
				answers[drive.Outcome(reply)]++
			}
		})
	}
	guesses.Wait()

	assert.Equal(t, map[string]int{"404 recipient_not_found": 20, "429 rate_limited": 30}, answers)
	refused := drive.Must(asker.Write().CheckRecipientWithResponse(t.Context(), other.Destination()))(t)
	require.Equal(t, "429 rate_limited", drive.Outcome(refused))
	assert.InDelta(t, 200, drive.Must(strconv.Atoi(refused.HTTPResponse.Header.Get("Retry-After")))(t), 100)
	assert.Equal(t, "200", drive.Outcome(drive.Must(other.Write().CheckRecipientWithResponse(t.Context(), asker.Destination()))(t)))
}
