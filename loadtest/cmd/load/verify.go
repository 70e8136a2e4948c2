package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
)

// verify has the bank check its own books and seals, and returns an error if it finds anything.
func (t target) verify(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	ops := opsclient.ClientWithResponses{ClientInterface: &opsclient.Client{
		Server: t.OpsURL, Client: &http.Client{Transport: &http.Transport{}, Timeout: 30 * time.Second}, // never through a proxy
		RequestEditors: []opsclient.RequestEditorFn{client.Bearer(t.OperatorToken)},
	}}
	asked, err := ops.RequestVerificationWithResponse(ctx)
	if err != nil {
		return fmt.Errorf("verify the ledger: %w", err)
	}
	if asked.JSON202 == nil {
		return fmt.Errorf("verify the ledger: %s", asked.Body)
	}
	for ; ; time.Sleep(250 * time.Millisecond) {
		switch read, err := ops.GetVerificationWithResponse(ctx, asked.JSON202.VerificationID); {
		case err != nil:
			return fmt.Errorf("verify the ledger: %w", err)
		case read.JSON200 != nil && read.JSON200.Status != "done":
		case read.JSON200 == nil || !read.JSON200.Ok:
			return fmt.Errorf("the ledger does not verify: %s", read.Body)
		default:
			fmt.Printf("The ledger verifies: %d transfers, %d entries.\n", read.JSON200.Checked.Transfers, read.JSON200.Checked.Entries)
			return nil
		}
	}
}
