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

// load sends transfers between random customers, as fast as they are answered.
// It shares the machine with the bank, so it uses the lightest client at hand.
type load struct {
	client      *fasthttp.HostClient
	customers   []sandboxclient.Customer
	connections int
}

type result struct {
	posted    int // transfers found POSTED in the ledger
	perSecond float64
	p50, p99  time.Duration
	refused   int
}

func newLoad(address string, customers []sandboxclient.Customer, connections int) load {
	return load{&fasthttp.HostClient{Addr: address, MaxConns: connections, ReadTimeout: 15 * time.Second}, customers, connections}
}

func (l load) measure(ctx context.Context, ledger *pgx.Conn, duration time.Duration) (result, error) {
	before, err := countPosted(ctx, ledger)
	if err != nil {
		return result{}, err
	}
	started := time.Now()
	latencies, refused := l.send(ctx, duration)
	// The clock runs until the relay has caught up, so that no work is left for pgbench's turn.
	if err := awaitEmptyOutbox(ctx, ledger); err != nil {
		return result{}, err
	}
	elapsed := time.Since(started)
	after, err := countPosted(ctx, ledger)
	if err != nil {
		return result{}, err
	}
	if posted := after - before; len(latencies) == 0 || posted < len(latencies) || posted > len(latencies)+refused {
		return result{}, fmt.Errorf("%d requests were answered 201 and %d were not, and the ledger has %d transfers", len(latencies), refused, posted)
	}
	slices.Sort(latencies)
	return result{after - before, float64(after-before) / elapsed.Seconds(), latencies[len(latencies)/2], latencies[len(latencies)*99/100], refused}, nil
}

// send returns the latency of each 201, and how many requests got anything else.
func (l load) send(ctx context.Context, duration time.Duration) (latencies []time.Duration, refused int) {
	ctx, cancel := context.WithTimeout(ctx, duration)
	defer cancel()
	var mu sync.Mutex
	var senders sync.WaitGroup
	for range l.connections {
		senders.Go(func() {
			var request fasthttp.Request
			var reply fasthttp.Response
			for ctx.Err() == nil {
				l.prepare(&request)
				sent := time.Now()
				err := l.client.Do(&request, &reply)
				mu.Lock()
				if err == nil && reply.StatusCode() == fasthttp.StatusCreated {
					latencies = append(latencies, time.Since(sent))
				} else {
					refused++
				}
				mu.Unlock()
			}
		})
	}
	senders.Wait()
	return latencies, refused
}

func (l load) prepare(request *fasthttp.Request) {
	count := len(l.customers)
	first, step := rand.IntN(count), 1+rand.IntN(count-1) //nolint:gosec // not a secret
	from, to := l.customers[first], l.customers[(first+step)%count]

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
	err = ledger.QueryRow(ctx, `SELECT count(*) FROM transfers WHERE status = 'POSTED' AND rail = 'internal'`).Scan(&posted)
	return posted, err
}

func awaitEmptyOutbox(ctx context.Context, ledger *pgx.Conn) error {
	for range 3000 {
		var pending bool
		if err := ledger.QueryRow(ctx, `SELECT EXISTS (SELECT FROM outbox_events)`).Scan(&pending); err != nil || !pending {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
	return errors.New("the relay did not empty the outbox within a minute")
}
