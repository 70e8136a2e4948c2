package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const (
	slowestSearch = 1000 // ms, for all of its pages, once the history has summaries
	searchTries   = 5
)

// The sandbox gives all its customers one name, which would make searching for names too easy.
const nameCustomers = `
	UPDATE customers c SET name = substr('김이박최정강조윤장임한오서신권황', 1 + n % 16, 1) || chr(44032 + n / 16 % 50 * 219) || chr(44036 + n * 7 / 800 % 50 * 223)
	FROM (SELECT id, row_number() OVER (ORDER BY id)::integer AS n FROM customers) numbered WHERE numbered.id = c.id`

// history gives one account a very long history, and times searches of it. No measure that seals can come after it.
func (r rig) history(ctx context.Context) (_ []verdict, err error) {
	if r.Entries < 100_000 {
		return nil, errors.New("needs 100,000 entries or more")
	}
	r.bank.WriteService.Kill() // or it would be sealing years of entries at once
	defer func() { err = errors.Join(err, r.bank.WriteService.Start(ctx)) }()
	if err := r.growHistory(ctx); err != nil {
		return nil, err
	}
	type params = readclient.ListTransactionsParams
	nothing := params{Q: new("환불 요청")}
	took, pages, _, err := r.search(ctx, nothing)
	if err != nil {
		return nil, err
	}
	fmt.Printf("The first search that matches nothing: %d requests, %s in all\n", pages, took.Round(time.Millisecond))
	for range 120 { // until the summaries are made
		if took, _, _, err = r.search(ctx, nothing); err != nil || took < slowestSearch*time.Millisecond/2 {
			break
		}
		time.Sleep(time.Second)
	}

	var slowest time.Duration
	for _, search := range []struct {
		name string
		params
	}{
		{"no filter", params{}},
		{"a text that every entry has", params{Q: new("주문")}},
		{"a text that one entry has", params{Q: new("주문 54321번")}},
		{"a text that none has", nothing},
		{"two letters that none has", params{Q: new("환불")}},
		{"a name that none has", params{Q: new("김철수")}},
		{"an amount that none has", params{MinAmount: new(int64(5000)), MaxAmount: new(int64(6000))}},
	} {
		var times latencies
		var found int
		for range searchTries {
			if took, pages, found, err = r.search(ctx, search.params); err != nil {
				return nil, err
			}
			times = append(times, took)
		}
		slowest = max(slowest, times.percentile(50))
		fmt.Printf("%-30s %8s, %d entries in %d requests\n", search.name, times.percentile(50).Round(time.Millisecond), found, pages)
	}
	return []verdict{atMost("The slowest kind of search of a long history", float64(slowest.Milliseconds()), slowestSearch, "ms")}, nil
}

func (r rig) growHistory(ctx context.Context) error {
	started := time.Now()
	if _, err := r.ledger.Exec(ctx, nameCustomers); err != nil {
		return err
	}
	var payers []string
	for _, c := range r.customers {
		payers = append(payers, c.AccountID)
	}
	if err := drive.GrowHistory(ctx, r.ledger, r.hot.AccountID, payers, r.Entries); err != nil {
		return err
	}
	fmt.Printf("\nGave one account %d entries in %s\n", r.Entries, time.Since(started).Round(time.Second))
	return nil
}

// search follows the cursor until it has a page's worth of entries, or the history ends.
func (r rig) search(ctx context.Context, params readclient.ListTransactionsParams) (took time.Duration, pages, found int, err error) {
	const page = 50
	api := readclient.ClientWithResponses{ClientInterface: &readclient.Client{Server: "http://" + r.bank.Addresses.Read, Client: http.DefaultClient}}
	for started := time.Now(); ; {
		reply, err := api.ListTransactionsWithResponse(ctx, r.hot.AccountID, &params, client.Bearer(r.hot.Token))
		if result := drive.Result(reply, err); result != "200" {
			return 0, 0, 0, fmt.Errorf("a search was answered %s", result)
		}
		pages, found, params.Cursor = pages+1, found+len(reply.JSON200.Items), reply.JSON200.NextCursor
		if found >= page || params.Cursor == nil {
			return time.Since(started), pages, found, nil
		}
	}
}
