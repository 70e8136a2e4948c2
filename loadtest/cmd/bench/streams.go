package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
	"github.com/wonjang/wonjang/shared/id"
)

const (
	openStreams      = 10_000
	mostStreamMemory = 256 // MB more than before they were opened
	streamedPayments = 232 // a second, which is an average day's
)

// follower is an app with a stream open.
type follower struct {
	account string
	version atomic.Int64
	shownAt atomic.Int64 // when it got that version, in Unix nanoseconds
}

// streams opens many streams, and watches the read service's memory while their balances change.
func (r rig) streams(ctx context.Context) ([]verdict, error) {
	if _, err := r.awaitSeals(ctx); err != nil {
		return nil, err
	}
	r.bank.ReadService.Stop() // so that the streams cannot hide in memory that an earlier measure took
	if err := r.bank.ReadService.Start(ctx); err != nil {
		return nil, err
	}
	_, pid := r.bank.ReadService.Status()
	before := residentMB(pid)
	listening, hangUp := context.WithCancel(ctx)
	defer hangUp()
	followers, err := r.follow(listening)
	if err != nil {
		return nil, err
	}

	most := residentMB(pid)
	fmt.Printf("\n%d streams: the read service had %.0f MB resident, and has %.0f MB\n", len(followers), before, most)
	cpu := newMeter(r.bank)
	stopMeter := cpu.start()
	var sampling sync.WaitGroup
	sampling.Go(func() {
		for until := time.Now().Add(2 * r.Duration); time.Now().Before(until) && ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			most = max(most, residentMB(pid))
		}
	})
	sent, err := r.post(ctx, func() *answers { return r.payments(spread).over(32).arrive(ctx, streamedPayments, 2*r.Duration) })
	if sampling.Wait(); err != nil {
		return nil, err
	}
	stopMeter(sent.posted)
	cpu.report("transfers")
	time.Sleep(2 * time.Second) // the freshness bound
	current, delays, err := r.compareFollowers(ctx, followers, sent.started)
	if err != nil {
		return nil, err
	}
	fmt.Printf("From a transfer to its event: p50 %s, p99 %s\n", delays.percentile(50).Round(time.Millisecond), delays.percentile(99).Round(time.Millisecond))
	return []verdict{
		atMost("Memory for 10,000 streams, at its highest", most-before, mostStreamMemory, "MB"),
		atLeast("Streams that show the ledger's version", 100*float64(current)/float64(len(followers)), 100, "%"),
	}, nil
}

// follow opens the streams, for the customers in turn. They last until ctx ends.
func (r rig) follow(ctx context.Context) ([]follower, error) {
	api := readclient.Client{Server: "http://" + r.bank.Addresses.Read, Client: &http.Client{Transport: &http.Transport{}}}
	followers := make([]follower, openStreams)
	var opening errgroup.Group
	opening.SetLimit(64)
	for i := range followers {
		c := r.customers[i%len(r.customers)]
		followers[i].account = c.AccountID
		opening.Go(func() error {
			reply, err := api.StreamAccounts(ctx, nil, client.Bearer(c.Token)) //nolint:bodyclose // it ends with ctx
			if err != nil {
				return err
			}
			if reply.StatusCode != http.StatusOK {
				return fmt.Errorf("a stream was answered %s; one customer may have only 16", reply.Status)
			}
			go followers[i].listen(bufio.NewReaderSize(reply.Body, 512))
			return nil
		})
	}
	return followers, opening.Wait()
}

func (f *follower) listen(events *bufio.Reader) {
	for {
		event, err := drive.ReadEvent(events)
		if err != nil || event.Name == "end" {
			f.version.Store(0)
			return
		}
		var account readclient.Account
		if event.Name == "account" && json.Unmarshal([]byte(event.Data), &account) == nil {
			f.shownAt.Store(time.Now().UnixNano())
			f.version.Store(account.Version)
		}
	}
}

// compareFollowers counts the streams that are open and up to date, and times each account's last change since a time.
func (r rig) compareFollowers(ctx context.Context, followers []follower, since time.Time) (current int, delays latencies, err error) {
	for i := range followers {
		f := &followers[i]
		var version int64
		var changedAt time.Time
		account, _ := id.Parse[id.Account](f.account) // the bank gave it
		if err := r.ledger.QueryRow(ctx, `SELECT version, updated_at FROM accounts WHERE id = $1`, account).Scan(&version, &changedAt); err != nil {
			return 0, nil, err
		}
		if f.version.Load() != version {
			continue
		}
		if current++; changedAt.After(since) {
			delays = append(delays, time.Unix(0, f.shownAt.Load()).Sub(changedAt))
		}
	}
	if len(delays) == 0 {
		return 0, nil, errors.New("no stream was told of a transfer")
	}
	return current, delays, nil
}
