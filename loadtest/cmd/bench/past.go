package main

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/ledgerclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const (
	pastBalancesRead = 450 // of each account, which is within what a back end may ask at once
	// mostGrowth is how much longer a past balance may take on an account with thousands of times the entries.
	mostGrowth = 1.5
	// entriesInASample is how much of a journal is read between two looks at the write service's memory.
	entriesInASample = 500
)

// past gives one account a long history, and then measures past balances and the journal.
func (r rig) past(ctx context.Context) ([]verdict, error) {
	began := time.Now()
	sent, err := r.saturate(ctx, r.payments(into(r.hot)), 4*r.Duration)
	if err != nil {
		return nil, err
	}
	period := time.Since(began)
	backEnds, err := r.bank.BackEnds(ctx)
	if err != nil {
		return nil, err
	}
	api := ledgerclient.ClientWithResponses{ClientInterface: &ledgerclient.Client{
		Server: "http://" + r.bank.Addresses.Ops, Client: &http.Client{Transport: &http.Transport{}},
		RequestEditors: []ledgerclient.RequestEditorFn{client.Bearer(backEnds[0].Token)},
	}}

	var times [2]latencies // the two accounts take turns, so that whatever else runs slows both
	for range pastBalancesRead {
		for i, account := range []string{r.customers[0].AccountID, r.hot.AccountID} {
			at, asked := began.Add(rand.N(period)), time.Now() //nolint:gosec // not a secret
			if result := drive.Result(api.GetBalanceWithResponse(ctx, account, &ledgerclient.GetBalanceParams{At: &at})); result != "200" {
				return nil, fmt.Errorf("a past balance was answered %s", result)
			}
			times[i] = append(times[i], time.Since(asked))
		}
	}
	short, long := times[0].percentile(50), times[1].percentile(50)
	fmt.Printf("\nA past balance: %s among about %d entries, and %s among %d\n",
		short.Round(time.Microsecond), sent.posted/len(r.customers), long.Round(time.Microsecond), sent.posted)

	started := time.Now()
	resident, err := r.watchJournal(ctx, api)
	if err != nil {
		return nil, err
	}
	var highest []float64
	for fifth := range fifths {
		highest = append(highest, slices.Max(resident[fifth*len(resident)/fifths:(fifth+1)*len(resident)/fifths]))
	}
	fmt.Printf("The journal: %d entries in %.1f s, with at most this much resident in each fifth: %.0f MB\n",
		len(resident)*entriesInASample, time.Since(started).Seconds(), highest)
	return []verdict{
		atMost("A past balance's time, on a long history against a short one", long.Seconds()/short.Seconds(), mostGrowth, "x"),
		atMost("Memory while a journal streams, last fifth against second", highest[fifths-1]/highest[1], mostRise, "x"),
	}, nil
}

// watchJournal reads the whole journal, and returns samples of the write service's resident megabytes. It restarts
// the service first, so that the journal cannot hide in memory that the transfers took.
func (r rig) watchJournal(ctx context.Context, api ledgerclient.ClientWithResponses) (resident []float64, err error) {
	r.bank.WriteService.Kill()
	if err := r.bank.WriteService.Start(ctx); err != nil {
		return nil, err
	}
	reply, err := api.GetJournal(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	_, pid := r.bank.WriteService.Status()
	lines := bufio.NewScanner(reply.Body)
	for entries := 1; lines.Scan(); entries++ {
		if entries%entriesInASample == 0 {
			resident = append(resident, residentMB(pid))
		}
	}
	if lines.Err() == nil && len(resident) < fifths {
		return nil, fmt.Errorf("the journal was answered %s, with too few entries to measure", reply.Status)
	}
	return resident, lines.Err()
}
