package sandbox

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

const (
	demoFile       = "demo.json"
	demoTokenLasts = 24 * time.Hour
)

// Demo makes one transfer between two demo customers, whom it creates the first
// time, and prints what happened and how to do the same with curl.
func (b *Bank) Demo(ctx context.Context, out io.Writer) error {
	customers, err := b.demoCustomers(ctx)
	if err != nil {
		return err
	}
	sender, shop := customers[0], customers[1]
	if sender.Token, err = b.signIn(ctx, sender, demoTokenLasts); err != nil {
		return err
	}
	request := writeclient.TransferRequest{
		SourceAccountID: sender.AccountID, Amount: 50_000, Currency: "KRW", Memo: "점심",
		Destination: writeclient.Destination{BankCode: shop.BankCode, AccountNumber: shop.AccountNumber},
	}

	numbers := message.NewPrinter(language.English)
	showBalance := func(label string, version int64) error {
		balance, err := b.projectedBalance(ctx, sender, version)
		if err == nil {
			_, _ = numbers.Fprintf(out, "  %-9s %d KRW  (version %d, source %s, as of %s)\n",
				label, balance.AvailableBalance, balance.Version, balance.Source, balance.AsOf.Format("15:04:05.000Z"))
		}
		return err
	}
	fmt.Fprintln(out, "\nDemo Sender pays Demo Shop:")
	if err := showBalance("Before", 0); err != nil {
		return err
	}
	sent, err := b.writeAPI().CreateTransferWithResponse(ctx, &writeclient.CreateTransferParams{IdempotencyKey: rand.Text()}, request, client.Bearer(sender.Token))
	if err := expect(201, sent, err); err != nil {
		return fmt.Errorf("send the demo transfer: %w", err)
	}
	_, _ = numbers.Fprintf(out, "  %-9s %d KRW  (%s, %s)\n", "Transfer", request.Amount, sent.JSON201.TransferID, sent.JSON201.Status)
	if err := showBalance("After", sent.JSON201.SourceVersion); err != nil {
		return err
	}
	return b.printCurl(out, sender, request)
}

func (b *Bank) demoCustomers(ctx context.Context) (customers []sandboxclient.Customer, err error) {
	if err := b.load(demoFile, &customers); !errors.Is(err, fs.ErrNotExist) {
		return customers, err
	}
	for _, wanted := range []sandboxclient.NewCustomers{{Name: new("Demo Sender"), Balance: 10_000_000}, {Name: new("Demo Shop")}} {
		added, err := b.AddCustomers(ctx, wanted)
		if err != nil {
			return nil, err
		}
		customers = append(customers, added...)
	}
	return customers, b.save(demoFile, customers)
}

// projectedBalance waits for a version to arrive in Redis by way of Kafka. Asking
// for it with min_version would be quicker, but might be answered by the ledger.
func (b *Bank) projectedBalance(ctx context.Context, c sandboxclient.Customer, version int64) (*readclient.Balance, error) {
	if err := b.awaitProjection(ctx); err != nil {
		return nil, err
	}
	api := readclient.ClientWithResponses{ClientInterface: &readclient.Client{Server: "http://" + b.Addresses.Read, Client: web}}
	return backoff.Retry(ctx, func() (*readclient.Balance, error) {
		read, err := api.GetBalanceWithResponse(ctx, c.AccountID, nil, client.Bearer(c.Token))
		if err := expect(200, read, err); err != nil {
			return nil, fmt.Errorf("read the demo balance: %w", err)
		}
		if read.JSON200.Source != readclient.BalanceSourceProjection || read.JSON200.Version < version {
			return nil, errors.New("the demo balance did not reach Redis")
		}
		return read.JSON200, nil
	}, backoff.WithBackOff(backoff.NewConstantBackOff(50*time.Millisecond)), backoff.WithMaxElapsedTime(30*time.Second))
}

// Each line stands alone, so that any one can be pasted.
const curlLines = `
Paste these into another terminal. The token lasts a day.

# Send. Paste it twice: the key is the same, so the money moves once.
curl -sS http://{write}/v1/transfers -H 'Idempotency-Key: {key}' -H 'Content-Type: application/json' -H 'Accept-Language: en' -d '{body}' {auth}

# The balance
curl -sS http://{read}/v1/accounts/{account}/balance {auth}

# The history
curl -sS 'http://{read}/v1/accounts/{account}/transactions?limit=3' {auth}
`

func (b *Bank) printCurl(out io.Writer, sender sandboxclient.Customer, request writeclient.TransferRequest) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	_, err = strings.NewReplacer(
		"{write}", b.Addresses.Write, "{read}", b.Addresses.Read, "{account}", sender.AccountID, "{body}", string(body),
		"{key}", "demo-"+strings.ToLower(rand.Text()[:8]), "{auth}", `-w '\n' -H 'Authorization: Bearer `+sender.Token+`'`,
	).WriteString(out, curlLines)
	return err
}
