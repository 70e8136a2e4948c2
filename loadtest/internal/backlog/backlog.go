// Package backlog leaves many transfers UNKNOWN behind a bank that hangs, and
// sees how they drain when it answers again.
package backlog

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
)

// What a backlog is made of.
const (
	BankCode = "081"
	Size     = 1000
	// Lost of them never reached the network, and the rest have settled. More would
	// open the sandbox's circuit breaker before all were sent.
	Lost = 40
)

// Strand returns once Size transfers are UNKNOWN and past their finality window.
func Strand(ctx context.Context, bank *sandbox.Bank, ledger *pgx.Conn, senders []sandboxclient.Customer) error {
	// They are sent while no worker runs, so that none is resolved early.
	bank.WriteService.Stop()
	api, err := bank.AddService(ctx, sandbox.WriteProgram, "--roles", "api")
	if err != nil {
		return err
	}
	err = send(ctx, api.Address, senders)
	api.Stop()
	if err != nil {
		return err
	}
	if err := bank.SetBankMode(ctx, BankCode, "hang"); err != nil {
		return err
	}
	if err := bank.WriteService.Start(ctx); err != nil {
		return err
	}
	return await(ctx, ledger, Size, `status = 'UNKNOWN' AND (network -> 'attempts' -> 0 ->> 'send_by')::timestamptz + interval '10 s' < now()`)
}

func send(ctx context.Context, address string, senders []sandboxclient.Customer) error {
	api := writeclient.ClientWithResponses{ClientInterface: &writeclient.Client{Server: "http://" + address, Client: &http.Client{Transport: &http.Transport{}}}}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(Lost)
	for i := range Size {
		from, to := senders[i%len(senders)], writeclient.Destination{BankCode: BankCode, AccountNumber: "1100004"}
		if i >= Size-Lost {
			to.AccountNumber = "1100003"
		}
		group.Go(func() error {
			sent, err := api.CreateTransferWithResponse(ctx, &writeclient.CreateTransferParams{IdempotencyKey: rand.Text()},
				writeclient.TransferRequest{SourceAccountID: from.AccountID, Destination: to, Amount: 1, Currency: "KRW"}, client.Bearer(from.Token))
			if err == nil && sent.JSON202 == nil {
				return fmt.Errorf("a transfer that was to stay open was answered %s", sent.Body)
			}
			return err
		})
	}
	return group.Wait()
}

// Drain lets the bank answer again, and returns how long the backlog then took to end as it should.
func Drain(ctx context.Context, bank *sandbox.Bank, ledger *pgx.Conn) (time.Duration, error) {
	started := time.Now()
	if err := bank.SetBankMode(ctx, BankCode, "normal"); err != nil {
		return 0, err
	}
	if err := await(ctx, ledger, 0, `status IN ('RESERVED', 'UNKNOWN')`); err != nil {
		return 0, err
	}
	took := time.Since(started)
	return took, await(ctx, ledger, Size, `status = CASE destination_account_number WHEN '1100004' THEN 'POSTED' ELSE 'FAILED' END`)
}

func await(ctx context.Context, ledger *pgx.Conn, want int, condition string) error {
	_, err := backoff.Retry(ctx, func() (count int, err error) {
		err = ledger.QueryRow(ctx, `SELECT count(*) FROM transfers WHERE destination_bank_code = $1 AND `+condition, BankCode).Scan(&count)
		if err == nil && count != want {
			err = fmt.Errorf("%d transfers, and not %d, have %s", count, want, condition)
		}
		return count, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(100*time.Millisecond)), backoff.WithMaxElapsedTime(2*time.Minute))
	return err
}
