package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/promise"
)

// gather mends the last of the network, lets the bank come to rest by itself, and collects the evidence.
func (r *round) gather(ctx context.Context) (e *promise.Evidence, err error) {
	for _, part := range r.Parts() {
		err = errors.Join(err, isUp(part))
	}
	for _, bank := range brokenBanks {
		err = errors.Join(err, r.SetBankMode(ctx, bank, "normal"))
	}
	if err != nil {
		return nil, err
	}

	// The inbox is read before the ledger, which must then have all that it tells of.
	e = &promise.Evidence{History: r.clients.history.copy(), Inbox: r.Inbox.Read("", "")}
	_ = eventually(ctx, time.Second, func() error { // the checker names whatever never comes to rest
		if e.Ledger, err = readLedger(ctx, r.ledger); err != nil {
			return errNotYet
		}
		if e.Network, err = r.NetworkPayments(ctx); err != nil || !e.AtRest() {
			return errNotYet
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if e.Feed, err = r.clients.warehouse.finish(ctx, r.stage); err != nil {
		return nil, fmt.Errorf("follow the feed to its end: %w", err)
	}
	e.Rebuilt = r.clients.readAtRest(ctx)
	if e.RoutineFindings, err = r.routineFindings(ctx); err != nil {
		return nil, err
	}
	e.RedisFindings, e.LedgerFindings = r.verify(ctx, sandbox.ReadProgram), r.verify(ctx, sandbox.WriteProgram)
	if err := eventually(ctx, time.Second, func() error { return r.watcher.audit(ctx) }); err != nil {
		return nil, err
	}
	e.History, e.Watch = r.clients.history.copy(), r.watcher.copy()
	if e.Breaks, err = r.reconcile(ctx, e.PaidThoughFailed()); err != nil {
		return nil, err
	}
	if e.Uploads, err = readUploads(ctx, r.ledger); err != nil {
		return nil, err
	}
	if e.WithdrawnAndBroken, err = stillBroken(ctx, r.ledger, e.Withdrawn); err != nil {
		return nil, err
	}
	return e, ctx.Err()
}

// readAtRest reads every account at both instances, until a new watermark speaks for it.
func (c *clients) readAtRest(ctx context.Context) []promise.LastReading {
	readings := make([]promise.LastReading, instances*len(c.everyone))
	var reading sync.WaitGroup
	for i, of := range c.everyone {
		reading.Go(func() {
			since := time.Now()
			for instance := range instances {
				last := &readings[instances*i+instance]
				_ = eventually(ctx, 500*time.Millisecond, func() error { // the checker names one that is not
					*last = promise.LastReading{Reading: c.read(ctx, of, of, 0, instance), Since: since}
					if last.Rebuilt() {
						return nil
					}
					if !last.FromProjection() {
						since = last.Answered
					}
					return errNotYet
				})
			}
		})
	}
	reading.Wait()
	return readings
}

// verify returns what a service's own verify command says, if it fails.
func (r *round) verify(ctx context.Context, program string) string {
	if output, err := r.Command(ctx, program, "verify").CombinedOutput(); err != nil {
		return fmt.Sprintf("%v: %s", err, output)
	}
	return ""
}

// reconcile uploads the network's statements, and returns those of some transfers that then have a break.
func (r *round) reconcile(ctx context.Context, transfers []string) (broken []string, err error) {
	for _, route := range []string{"primary", "alternate"} {
		statement, err := r.NetworkStatement(ctx, route)
		if err != nil {
			return nil, err
		}
		uploaded, err := r.opsAPI().UploadStatementWithBodyWithResponse(ctx, &opsclient.UploadStatementParams{Route: route}, "application/xml", bytes.NewReader(statement))
		if err != nil {
			return nil, err
		}
		if uploaded.JSON201 == nil {
			return nil, fmt.Errorf("upload a statement: %s", uploaded.Body)
		}
	}
	for _, transfer := range transfers {
		listed, err := r.opsAPI().ListBreaksWithResponse(ctx, &opsclient.ListBreaksParams{TransferID: &transfer})
		if err != nil {
			return nil, err
		}
		if listed.JSON200 == nil {
			return nil, fmt.Errorf("list the breaks: %s", listed.Body)
		}
		if len(listed.JSON200.Items) > 0 {
			broken = append(broken, transfer)
		}
	}
	return broken, nil
}
