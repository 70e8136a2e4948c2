package main

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/shared/id"
)

const (
	batchLines = 10_000
	leastBatch = 1.0 // times the spread figure
)

// batches measures same-bank batches against spread transfers, and what they do to the p99 of other customers' steady traffic.
func (r rig) batches(ctx context.Context) ([]verdict, error) {
	staff, err := r.gatherCrowd(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range r.customers {
		staff = append(staff, c.AccountNumber)
	}
	mathrand.Shuffle(len(staff), func(i, j int) { staff[i], staff[j] = staff[j], staff[i] }) //nolint:gosec // not a secret
	staff = staff[:batchLines]
	spread, cpu := newKind(r, "spread", r.payments(spread)), newMeter(r.bank)
	if _, err := r.saturate(ctx, spread.load, r.Duration/3); err != nil { // so that the service has seen the tokens
		return nil, err
	}
	fmt.Printf("\n%5s %10s %10s %6s %12s %16s %6s %16s %16s\n",
		"round", "spread", "lines", "ratio", "usual p99", "beside batches", "ratio", "lines meanwhile", "beside a loop")
	var speeds, slowdowns, speedsMeanwhile []float64
	for round := range r.Rounds {
		stopMeter := spread.cpu.start()
		singly, err := r.saturate(ctx, spread.load, r.Duration)
		if err != nil {
			return nil, err
		}
		stopMeter(singly.posted)

		stopMeter = cpu.start()
		lines, perSecond, err := r.payBatches(ctx, staff)
		if err != nil {
			return nil, err
		}
		stopMeter(lines)

		before, err := r.usualP99(ctx, spread.load)
		if err != nil {
			return nil, err
		}
		control, err := r.p99BesideALoop(ctx, spread.load)
		if err != nil {
			return nil, err
		}
		var beside *answers
		var traffic sync.WaitGroup
		traffic.Go(func() { beside = spread.load.arrive(ctx, sameBankRate, r.Duration) })
		_, meanwhile, err := r.payBatches(ctx, staff)
		if traffic.Wait(); err != nil {
			return nil, err
		}
		if beside.unserved() > 0 {
			return nil, fmt.Errorf("%d transfers beside the batches were not answered 201", beside.unserved())
		}
		during := beside.served.percentile(99)
		speeds, slowdowns = append(speeds, perSecond/singly.perSecond), append(slowdowns, during.Seconds()/before.Seconds())
		speedsMeanwhile = append(speedsMeanwhile, meanwhile/singly.perSecond)
		fmt.Printf("%5d %10.0f %10.0f %6.2f %12s %16s %6.2f %16.0f %16s\n", round+1, singly.perSecond, perSecond, speeds[round],
			before.Round(100*time.Microsecond), during.Round(100*time.Microsecond), slowdowns[round], meanwhile, control.Round(100*time.Microsecond))
	}
	spread.cpu.report("spread")
	cpu.report("a batch's line")
	return []verdict{
		atLeast("Lines of a same-bank batch, against spread", median(speeds), leastBatch, "x"),
		atMost("Same-bank p99 beside a batch, against its usual value", median(slowdowns), mostSlowdown, "x"),
		atLeast("Lines of a batch beside that traffic, against spread", median(speedsMeanwhile), leastBatch, "x"),
	}, nil
}

// payBatches has the employer pay its staff, one batch after another, for the length of a measurement.
// The clock runs from the first request until the relay has caught up.
func (r rig) payBatches(ctx context.Context, staff []string) (lines int, perSecond float64, err error) {
	started := time.Now()
	for ; time.Since(started) < r.Duration; lines += len(staff) {
		if err := r.payBatch(ctx, staff); err != nil {
			return 0, 0, err
		}
	}
	err = r.awaitQuiet(ctx)
	return lines, float64(lines) / time.Since(started).Seconds(), err
}

// payBatch has the employer pay 1,000 won into each of some accounts, and waits until that is done.
func (r rig) payBatch(ctx context.Context, numbers []string) error {
	request := writeclient.BatchRequest{SourceAccountID: r.hot.AccountID, Currency: "KRW", Total: int64(len(numbers)) * 1000}
	for _, number := range numbers {
		request.Items = append(request.Items, writeclient.BatchItem{
			Destination: writeclient.Destination{BankCode: r.hot.BankCode, AccountNumber: number}, Amount: 1000, Memo: "급여",
		})
	}
	api := writeclient.ClientWithResponses{ClientInterface: &writeclient.Client{
		Server: "http://" + r.bank.Addresses.Write, Client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: patience},
		RequestEditors: []writeclient.RequestEditorFn{client.Bearer(r.hot.Token)},
	}}
	sent, err := api.CreateBatchWithResponse(ctx, &writeclient.CreateBatchParams{IdempotencyKey: rand.Text()}, request)
	if err != nil {
		return err
	}
	if sent.JSON202 == nil {
		return fmt.Errorf("a batch was answered %s", sent.Body)
	}
	return r.awaitPaid(ctx, sent.JSON202.BatchID, len(numbers))
}

func (r rig) awaitPaid(ctx context.Context, batch string, lines int) error {
	wanted, err := id.Parse[id.Batch](batch)
	var posted int
	for done, began := false, time.Now(); err == nil && !done && time.Since(began) < 4*patience; time.Sleep(10 * time.Millisecond) {
		err = r.ledger.QueryRow(ctx, `SELECT finished_at IS NOT NULL, posted FROM batches WHERE id = $1`, wanted).Scan(&done, &posted)
	}
	if err == nil && posted != lines {
		err = fmt.Errorf("%s has paid %d of its lines", batch, posted)
	}
	return err
}
