// Command example sends money with the Go client, to a bank that loses its answer.
// Start the sandbox first, with `make run`.
package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/x509"
	"encoding/pem"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

var (
	writeURL   = flag.String("write", "http://127.0.0.1:8080", "the write service")
	readURL    = flag.String("read", "http://127.0.0.1:8081", "the read service")
	sandboxURL = flag.String("sandbox", "http://127.0.0.1:8090", "the sandbox's own API")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	account, device, err := newCustomer(ctx)
	if err != nil {
		return fmt.Errorf("ask the sandbox for a customer: %w", err)
	}
	app := client.NewApp(client.Config{
		WriteURL: *writeURL, ReadURL: *readURL, Device: device, Language: "en",
		Confirm: func(_ context.Context, asked writeclient.TransferRequest) error {
			fmt.Printf("Approving %d %s with the device's key\n", asked.Amount, asked.Currency)
			return nil
		},
	})

	// The simulator pays an account that ends in 0002, and never says so.
	key, request := client.NewKey(), writeclient.TransferRequest{
		SourceAccountID: account, Amount: 30_000, Currency: "KRW",
		Destination: writeclient.Destination{BankCode: "088", AccountNumber: "110-555-0002"},
	}
	sent, err := app.Send(ctx, key, request)
	if err != nil {
		return err
	}
	fmt.Println(sent.TransferID, sent.Message)
	if sent, err = app.Await(ctx, sent); err != nil {
		return err
	}
	fmt.Println(sent.TransferID, sent.Message)

	if sent, err = app.Send(ctx, key, request); err != nil {
		return err
	}
	fmt.Println(sent.TransferID, "is also the answer to the same key again")
	balance, err := app.Balance(ctx, account, sent.SourceVersion)
	if err == nil {
		fmt.Printf("%d %s is left of 100000\n", balance.AvailableBalance, balance.Currency)
	}
	return err
}

// newCustomer stands in for enrolment, which at a real bank is an operator's work.
func newCustomer(ctx context.Context) (account string, device client.Device, err error) {
	sandbox, err := sandboxclient.NewClientWithResponses(*sandboxURL)
	if err != nil {
		return "", device, err
	}
	made, err := sandbox.CreateCustomersWithResponse(ctx, sandboxclient.NewCustomers{Balance: 100_000, Trusted: new(false)})
	if err != nil {
		return "", device, err
	}
	if made.JSON201 == nil {
		return "", device, fmt.Errorf("%s: %s", made.Status(), made.Body)
	}
	customer := made.JSON201.Items[0]
	block, _ := pem.Decode([]byte(customer.DeviceKeyPem))
	parsed, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	key, _ := parsed.(*ecdsa.PrivateKey)
	return customer.AccountID, client.Device{ID: customer.DeviceID, Key: key}, err
}
