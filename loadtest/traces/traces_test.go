//go:build long

package traces_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const memo, elsewhere = "a private memo", "110123459999"

var sameBankTransfer = []string{
	"POST /v1/transfers (write-service)",
	"POST /v1/transfers > commit (write-service)",
	"POST /v1/transfers > commit > apply to Redis (read-service)",
	"POST /v1/transfers > commit > publish to Kafka (write-service)",
}

type editor = func(context.Context, *http.Request) error

func header(name, value string) editor {
	return func(_ context.Context, r *http.Request) error {
		r.Header.Set(name, value)
		return nil
	}
}

func traceID(n int) string { return fmt.Sprintf("%032x", n) }

func inTrace(n int) editor { return header("traceparent", "00-"+traceID(n)+"-00f067aa0ba902b7-01") }

func send(t *testing.T, from *drive.Customer, to writeclient.Destination, edit editor) (*writeclient.CreateTransferReply, error) {
	request := from.Request(to, 10)
	request.Memo = memo
	return from.Write().CreateTransferWithResponse(t.Context(), &writeclient.CreateTransferParams{IdempotencyKey: rand.Text()}, request, edit)
}

func (c *collector) await(t *testing.T, traceID string, paths ...string) {
	t.Helper()
	drive.Eventually(t, func(collect *assert.CollectT) { assert.Subset(collect, c.outline(traceID), paths) })
}

func TestLongTraces(t *testing.T) {
	t.Parallel()
	collector, bank := newCollector(t), drive.On(t, testbed.NewBank(t))
	sender, shop := bank.NewCustomer(1000), bank.NewCustomer(0)
	payers := bank.NewCustomers(sandboxclient.NewCustomers{Count: new(24), Balance: 1000})
	settings := []string{"WONJANG_OTLP_ENDPOINT=" + collector.URL, "WONJANG_TRACE_SAMPLE_RATIO=0", "OTEL_BSP_SCHEDULE_DELAY=100"}
	bank.RestartWith(bank.ReadService, settings...)
	bank.RestartWith(bank.WriteService, settings...)

	t.Run("requests that share commits and messages keep their own traces", func(t *testing.T) {
		const traced = 8 // within the callers' limit
		replies := drive.Race(t, len(payers), func(i int) (*writeclient.CreateTransferReply, error) {
			if i < traced {
				return send(t, payers[i], shop.Destination(), inTrace(100+i))
			}
			return send(t, payers[i], shop.Destination(), header("X-Correlation-Id", "not-chosen"))
		})
		for i := range traced {
			collector.await(t, traceID(100+i), sameBankTransfer...)
			assert.Equal(t, sameBankTransfer, collector.outline(traceID(100+i)))
		}
		assert.Empty(t, collector.tracesOf("wonjang.correlation_id", "not-chosen"))

		carried := tracesInKafka(t, bank)
		for i, reply := range replies {
			var want []string
			if i < traced {
				want = []string{traceID(100 + i)}
			}
			assert.Equal(t, want, carried[reply.JSON201.TransferID], "transfer %d", i)
			assert.Equal(t, want, carried[payers[i].AccountID], "payer %d", i)
		}
		assert.Len(t, carried[shop.AccountID], traced)
	})

	t.Run("a balance", func(t *testing.T) {
		unmet := &readclient.GetBalanceParams{MinVersion: new(int64(1000))}
		drive.Must(sender.Read().GetBalanceWithResponse(t.Context(), sender.AccountID, unmet, inTrace(1)))(t)
		const route = "GET /v1/accounts/:id/balance"
		collector.await(t, traceID(1), route+" (read-service)", route+" > read Redis (read-service)", route+" > read the ledger (read-service)")
	})

	bank.RestartWith(bank.WriteService, "WONJANG_TRACE_SAMPLE_RATIO=1")

	t.Run("a call to another bank, chosen by the ratio", func(t *testing.T) {
		drive.Must(send(t, sender, writeclient.Destination{BankCode: "088", AccountNumber: elsewhere}, header("X-Correlation-Id", "abroad")))(t)
		var ids []string
		drive.Eventually(t, func(c *assert.CollectT) {
			ids = collector.tracesOf("wonjang.correlation_id", "abroad")
			assert.Len(c, ids, 1)
		})
		collector.await(t, ids[0], append(sameBankTransfer, "POST /v1/transfers > call another bank (write-service)")...)
		assert.Regexp(t, `"called the network".*"correlation_id":"abroad","trace_id":"`+ids[0]+`"`, string(drive.Must(os.ReadFile(bank.WriteService.LogPath))(t)))
	})

	t.Run("no span holds a secret", func(t *testing.T) {
		drive.Must(bank.Ops(drive.Support).SearchTransfersWithResponse(t.Context(), &opsclient.SearchTransfersParams{Q: &shop.AccountNumber}, inTrace(2)))(t)
		drive.Must(send(t, sender, sender.Destination(), inTrace(3)))(t)
		collector.await(t, traceID(2), "GET /ops/v1/transfers (write-service)")
		collector.await(t, traceID(3), sameBankTransfer[:2]...)
		for _, secret := range []string{
			sender.Token, payers[0].Token, bank.Operators[drive.Support].Token, sender.AccountNumber, payers[0].AccountNumber, shop.AccountNumber, elsewhere, memo,
		} {
			assert.NotContains(t, collector.everything(), secret)
		}
	})

	t.Run("a collector that is down stops nothing", func(t *testing.T) {
		collector.Close()
		drive.Eventually(t, func(c *assert.CollectT) {
			sent := drive.Must(send(t, sender, shop.Destination(), inTrace(4)))(t)
			require.Contains(t, []int{http.StatusCreated, http.StatusUnprocessableEntity}, sent.StatusCode())
			assert.Contains(c, string(drive.Must(os.ReadFile(bank.WriteService.LogPath))(t)), `"msg":"spans are being lost"`)
		})
		payers[0].Balance(payers[0].Pay(shop, 1).SourceVersion)
	})
}
