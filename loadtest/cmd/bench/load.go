package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/valyala/fasthttp"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

const maxInFlight = 4096

// load sends transfers between random customers, or to another bank.
// It shares the machine with the bank, so it uses the lightest client at hand.
type load struct {
	client      *fasthttp.HostClient
	customers   []sandboxclient.Customer
	connections int
	bankCode    string // another bank to send to, in place of a customer of this one
}

type result struct {
	posted    int // transfers found POSTED in the ledger
	perSecond float64
	p50, p99  time.Duration
	refused   int
}

func newLoad(address string, customers []sandboxclient.Customer, connections int) load {
	client := &fasthttp.HostClient{Addr: address, MaxConns: maxInFlight, ReadTimeout: 15 * time.Second}
	return load{client: client, customers: customers, connections: connections}
}

func (l load) to(bankCode string) load {
	l.bankCode = bankCode
	return l
}

func (l load) measure(ctx context.Context, ledger *pgx.Conn, duration time.Duration) (result, error) {
	before, err := countPosted(ctx, ledger)
	if err != nil {
		return result{}, err
	}
	started := time.Now()
	got := l.saturate(ctx, duration)
	// The clock runs until the relay has caught up, so that no work is left for pgbench's turn.
	if err := awaitQuiet(ctx, ledger); err != nil {
		return result{}, err
	}
	elapsed := time.Since(started)
	after, err := countPosted(ctx, ledger)
	if err != nil {
		return result{}, err
	}
	posted, created := after-before, len(got.latencies)
	if created == 0 || posted < created || posted > created+got.refused {
		return result{}, fmt.Errorf("%d requests were answered 201 and %d were not, and the ledger has %d transfers", created, got.refused, posted)
	}
	return result{posted, float64(posted) / elapsed.Seconds(), got.percentile(50), got.percentile(99), got.refused}, nil
}

// answers holds the latency of each 201, and how many requests got anything else.
type answers struct {
	mu        sync.Mutex
	latencies []time.Duration
	refused   int
}

func (a *answers) percentile(p int) time.Duration {
	slices.Sort(a.latencies)
	return a.latencies[len(a.latencies)*p/100]
}

func (l load) sendOne(due time.Time, got *answers) {
	request, reply := fasthttp.AcquireRequest(), fasthttp.AcquireResponse()
	defer fasthttp.ReleaseRequest(request)
	defer fasthttp.ReleaseResponse(reply)
	l.prepare(request)
	err := l.client.Do(request, reply)
	got.mu.Lock()
	defer got.mu.Unlock()
	if err == nil && reply.StatusCode() == fasthttp.StatusCreated {
		got.latencies = append(got.latencies, time.Since(due))
	} else {
		got.refused++
	}
}

// arrive sends at a steady rate, however slowly it is answered.
func (l load) arrive(ctx context.Context, perSecond int, duration time.Duration) *answers {
	var got answers
	var senders sync.WaitGroup
	for due, end := time.Now(), time.Now().Add(duration); due.Before(end) && ctx.Err() == nil; due = due.Add(time.Second / time.Duration(perSecond)) {
		time.Sleep(time.Until(due))
		senders.Go(func() { l.sendOne(due, &got) })
	}
	senders.Wait()
	return &got
}

// saturate sends on each connection as soon as its last request is answered.
func (l load) saturate(ctx context.Context, duration time.Duration) *answers {
	ctx, cancel := context.WithTimeout(ctx, duration)
	defer cancel()
	var got answers
	var senders sync.WaitGroup
	for range l.connections {
		senders.Go(func() {
			for ctx.Err() == nil {
				l.sendOne(time.Now(), &got)
			}
		})
	}
	senders.Wait()
	return &got
}

func (l load) prepare(request *fasthttp.Request) {
	count := len(l.customers)
	first, step := rand.IntN(count), 1+rand.IntN(count-1) //nolint:gosec // not a secret
	from, to := l.customers[first], l.customers[(first+step)%count]
	if l.bankCode != "" {
		to.BankCode, to.AccountNumber = l.bankCode, "110123456789" // which the simulator settles at once
	}

	request.Header.SetMethod(fasthttp.MethodPost)
	request.SetRequestURI("/v1/transfers")
	request.SetHost(l.client.Addr)
	request.Header.SetContentType("application/json")
	request.Header.Set("Authorization", "Bearer "+from.Token)
	request.Header.Set("Idempotency-Key", uuid.NewString())
	request.ResetBody()
	fmt.Fprintf(request.BodyWriter(),
		`{"source_account_id":%q,"destination":{"bank_code":%q,"account_number":%q},"amount":1000,"currency":"KRW","memo":"점심"}`,
		from.AccountID, to.BankCode, to.AccountNumber)
}

func countPosted(ctx context.Context, ledger *pgx.Conn) (posted int, err error) {
	err = ledger.QueryRow(ctx, `SELECT count(*) FROM transfers WHERE status = 'POSTED'`).Scan(&posted)
	return posted, err
}

// awaitQuiet waits until no transfer is open, and every event is published.
func awaitQuiet(ctx context.Context, ledger *pgx.Conn) error {
	for range 3000 {
		var pending bool
		err := ledger.QueryRow(ctx, `SELECT EXISTS (SELECT FROM outbox_events) OR (SELECT count(*) > 0 FROM transfers WHERE status IN ('RESERVED', 'UNKNOWN'))`).Scan(&pending)
		if err != nil || !pending {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
	return errors.New("after a minute, transfers are still open or the outbox is not empty")
}
