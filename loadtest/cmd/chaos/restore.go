package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
)

// restore destroys every PostgreSQL server, and has pgBackRest bring the ledger back as it was between two transfers.
// The services stay up, and must notice that the second is lost.
func (d *drill) restore(ctx context.Context) error {
	c := d.clients
	kept := c.send(ctx, c.rich[0].pays(1, c.merchant), 0)
	target := time.Now()
	lost := c.send(ctx, c.rich[0].pays(1, c.merchant), 0)
	if kept.Result() == nil || lost.Result() == nil {
		return errors.New("the bank takes no transfer before the restore")
	}
	var size string
	var transfers int
	if err := errors.Join(
		d.ledger.QueryRow(ctx, `SELECT pg_size_pretty(pg_database_size(current_database())), count(*) FROM transfers`).Scan(&size, &transfers),
		d.Cluster.LoseLedger(ctx),
	); err != nil {
		return err
	}

	fmt.Printf("\nA restore of %s and %d transfers, from a backup that was taken before them all:\n", size, transfers)
	began := time.Now()
	for _, step := range []struct {
		done string
		do   func() error
	}{
		{"the restored server is the primary", func() error { return d.Cluster.RestoreTo(ctx, target) }},
		{"it has both standbys", func() error { return d.Cluster.AwaitHealth(ctx) }},
		{"the bank has found the loss, and is closed", func() error { return d.awaitClosed(ctx) }},
	} {
		if err := step.do(); err != nil {
			return fmt.Errorf("the restore: wait until %s: %w", step.done, err)
		}
		fmt.Printf("  %5.1f s  %s\n", time.Since(began).Seconds(), step.done)
	}
	return d.onLedger(ctx, func(conn *pgx.Conn) error {
		var keys []string
		err := conn.QueryRow(ctx, `SELECT coalesce(array_agg(idempotency_key), '{}') FROM transfers WHERE idempotency_key IN ($1, $2) AND created_at >= $3`,
			kept.Text, lost.Text, kept.Sends[0].Asked).Scan(&keys)
		if err == nil && (len(keys) != 1 || keys[0] != kept.Text) {
			return fmt.Errorf("of the transfers with the keys %s and %s, the restored ledger has %v, and should have only the first", kept.Text, lost.Text, keys)
		}
		return err
	})
}

func (d *drill) awaitClosed(ctx context.Context) error {
	return eventually(ctx, retryPause, func() error {
		read, err := d.opsAPI().GetModeWithResponse(ctx)
		if err == nil && (read.JSON200 == nil || read.JSON200.Mode != opsclient.ModeNameVerify || !strings.Contains(read.JSON200.Reason, "gone back")) {
			return fmt.Errorf("the mode is %s", read.Body)
		}
		return err
	})
}
