package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// The targets.
const (
	mostLag         = 250 // ms from a commit to Redis, at p99 and half of saturation
	leastOverloaded = 0.8 // of saturation, still served at twice that
	slowestRefusal  = 250 // ms at p99, from when the request was due; so the load was really offered
)

// saturation finds how many transfers the bank can carry, and then offers half and twice as many.
func (r rig) saturation(ctx context.Context) ([]verdict, error) {
	var lags, served, refusals []float64
	failed := 0
	fmt.Printf("\n%5s %11s %16s %16s %8s %12s %7s\n", "round", "saturation", "lag p99 at half", "served at twice", "refused", "refusal p99", "failed")
	for round := range r.Rounds {
		full, err := r.saturate(ctx, r.payments(spread), r.Duration)
		if err != nil {
			return nil, err
		}
		lag, err := r.lagUnder(ctx, full.perSecond/2)
		if err != nil {
			return nil, err
		}
		over, err := r.post(ctx, func() *answers {
			return r.payments(spread).over(maxConnections).arrive(ctx, 2*full.perSecond, r.Duration)
		})
		if err != nil {
			return nil, err
		}
		lags, served, failed = append(lags, 1000*lag.Seconds()), append(served, over.perSecond/full.perSecond), failed+over.failed
		refusals = append(refusals, 1000*over.refused.percentile(99).Seconds())
		fmt.Printf("%5d %11.0f %16s %16.0f %8d %12s %7d\n", round+1, full.perSecond, lag.Round(time.Millisecond),
			over.perSecond, len(over.refused), over.refused.percentile(99).Round(time.Millisecond), over.failed)
	}
	overload := atLeast("Served at twice saturation, against saturation", median(served), leastOverloaded, "x")
	if failed > 0 {
		overload.name, overload.met = fmt.Sprintf("%s (%d neither served nor refused)", overload.name, failed), false
	}
	return []verdict{
		atMost("Commit to Redis at half of saturation, p99", median(lags), mostLag, "ms"),
		overload, atMost("Refusals at twice saturation, p99", median(refusals), slowestRefusal, "ms"),
	}, nil
}

// lagUnder has a few customers each send, and then read until Redis shows it, over and over.
func (r rig) lagUnder(ctx context.Context, perSecond float64) (time.Duration, error) {
	probing, stop := context.WithTimeout(ctx, r.Duration)
	defer stop()
	var probes sync.WaitGroup
	var mu sync.Mutex
	var lags latencies
	var errs error
	for _, sender := range r.customers[:min(4, len(r.customers))] {
		probes.Go(func() {
			write, read := connection{address: r.bank.Addresses.Write}, connection{address: r.bank.Addresses.Read}
			defer write.close()
			defer read.close()
			for err := error(nil); probing.Err() == nil && err == nil; {
				var lag time.Duration
				lag, err = r.probe(&write, &read, &sender)
				mu.Lock()
				lags, errs = append(lags, lag), errors.Join(errs, err)
				mu.Unlock()
			}
		})
	}
	r.payments(spread).arrive(ctx, perSecond, r.Duration)
	probes.Wait()
	return lags.percentile(99), errors.Join(errs, r.awaitQuiet(ctx))
}

// probe counts from the transfer's own time, which is a little before its commit.
func (r rig) probe(write, read *connection, sender *customer) (time.Duration, error) {
	var sent writeclient.Transfer
	if err := call(write, appendTransfer(nil, sender, &r.hot, ""), &sent); err != nil {
		return 0, err
	}
	for ; time.Since(sent.CreatedAt) < time.Minute; time.Sleep(5 * time.Millisecond) {
		var balance readclient.Balance
		if err := call(read, appendRead(nil, sender), &balance); err != nil {
			return 0, err
		}
		if balance.Version >= sent.SourceVersion && balance.Source == "projection" {
			return time.Since(sent.CreatedAt), nil
		}
	}
	return 0, errors.New("a transfer did not reach Redis in a minute")
}

func call(c *connection, request []byte, into any) error {
	c.request = request
	if err := c.exchange(); err != nil {
		return err
	}
	if c.reply.StatusCode() > http.StatusCreated {
		return fmt.Errorf("a probe was answered %s", c.reply.Body())
	}
	return json.Unmarshal(c.reply.Body(), into)
}
