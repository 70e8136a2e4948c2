package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// The targets.
const (
	mostLag         = 250 // ms from a commit to Redis, at p99 and half of saturation
	leastOverloaded = 0.8 // of saturation, still served at twice that
)

// saturation finds how many transfers the bank can carry, and then offers half and twice as many.
func (r rig) saturation(ctx context.Context) ([]verdict, error) {
	var lags, served []float64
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
		over, err := r.post(ctx, func() *answers { return r.payments(spread).arrive(ctx, 2*full.perSecond, r.Duration) })
		if err != nil {
			return nil, err
		}
		lags, served, failed = append(lags, 1000*lag.Seconds()), append(served, over.perSecond/full.perSecond), failed+over.failed
		fmt.Printf("%5d %11.0f %16s %16.0f %8d %12s %7d\n", round+1, full.perSecond, lag.Round(time.Millisecond),
			over.perSecond, len(over.refused), over.refused.percentile(99).Round(time.Millisecond), over.failed)
	}
	overload := atLeast("Served at twice saturation, against saturation", median(served), leastOverloaded, "x")
	if failed > 0 {
		overload.name, overload.met = fmt.Sprintf("%s (%d neither served nor refused)", overload.name, failed), false
	}
	return []verdict{atMost("Commit to Redis at half of saturation, p99", median(lags), mostLag, "ms"), overload}, nil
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
			for err := error(nil); probing.Err() == nil && err == nil; {
				var lag time.Duration
				lag, err = r.probe(sender)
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
func (r rig) probe(sender customer) (time.Duration, error) {
	var sent writeclient.Transfer
	if err := call(r.write, &sent, func(request *fasthttp.Request) { prepareTransfer(request, sender, r.hot) }); err != nil {
		return 0, err
	}
	for ; time.Since(sent.CreatedAt) < time.Minute; time.Sleep(5 * time.Millisecond) {
		var balance readclient.Balance
		if err := call(r.read, &balance, func(request *fasthttp.Request) { prepareRead(request, sender) }); err != nil {
			return 0, err
		}
		if balance.Version >= sent.SourceVersion && balance.Source == "projection" {
			return time.Since(sent.CreatedAt), nil
		}
	}
	return 0, errors.New("a transfer did not reach Redis in a minute")
}

func call(client *fasthttp.HostClient, into any, prepare func(*fasthttp.Request)) error {
	var request fasthttp.Request
	var reply fasthttp.Response
	prepare(&request)
	request.SetHost(client.Addr)
	if err := client.Do(&request, &reply); err != nil {
		return err
	}
	if reply.StatusCode() > fasthttp.StatusCreated {
		return fmt.Errorf("a probe was answered %s", reply.Body())
	}
	return json.Unmarshal(reply.Body(), into)
}
