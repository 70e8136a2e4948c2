package batch_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/batch"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
	"github.com/wonjang/wonjang/write-service/internal/retail/policyfile"
)

func TestALineToAListedRecipientFailsAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "policy.yaml")
	require.NoError(t, os.WriteFile(path, []byte(`block_list: {recipients: [{bank_code: "088", account_number: "2222222"}]}`), 0o600))
	policy, err := policyfile.Load(path)
	require.NoError(t, err)
	network := &routing.Network{Currency: money.KRW, Institutions: map[string]routing.Institution{"088": {Route: "primary"}}}

	b, sender, device := book.New(), id.New[id.Customer](), id.New[id.Device]()
	b.Now = time.Date(2026, 3, 25, 1, 0, 0, 0, time.UTC)
	source := ledger.Open(id.New[id.Account](), sender, "1", money.KRW, b.Now)
	source.Balance = 1000
	source, err = source.Hold(300, b.Now)
	require.NoError(t, err)
	payroll := bulk.Batch{
		ID: id.New[id.Batch](), Key: transfer.Key{Caller: uuid.UUID(sender), Text: "march"}, Device: device,
		Request: bulk.Request{Source: source.ID, Currency: money.KRW, Total: 300}, LineCount: 3, Held: 300,
	}
	book.Customers.Load(b, new(customer.Customer{ID: sender, Limits: limit.Default}))
	book.Devices.Load(b, new(customer.Device{ID: device, Customer: sender}))
	book.Accounts.Load(b, new(source))
	book.Batches.Load(b, new(payroll))
	var lines []bulk.Line
	for i, number := range []string{"1111111", "2222222", "3333333"} {
		to := transfer.Destination{BankCode: "088", AccountNumber: number}
		lines = append(lines, bulk.Line{Number: i + 1, Destination: to, Amount: 100, Transfer: id.New[id.Transfer]()})
	}

	bank := batch.Bank{Rules: payment.Rules{Network: network, Policy: policy}, BankCode: "097"}
	advanced, err := book.Decide(b, &batch.Advance{Bank: bank, About: payroll, Lines: lines})

	require.NoError(t, err)
	assert.Equal(t, map[transfer.Status]int{transfer.Reserved: 2, transfer.Failed: 1}, advanced.Started)
	assert.EqualValues(t, "risk_blocked", book.Transfers.Get(b, lines[1].Transfer).Reason())
	assert.EqualValues(t, 800, book.Accounts.Get(b, source.ID).Available())
}
