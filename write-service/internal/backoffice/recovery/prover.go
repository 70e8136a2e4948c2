package recovery

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/proof/verification"
)

const (
	proveEvery = 50 * time.Millisecond
	// proofPatience is how long a promotion waits for its proof, before the bank is left to an admin.
	// After a power cut, Kafka may be much slower to start than PostgreSQL.
	proofPatience = 2 * time.Minute
)

// Prover reopens the bank after a promotion that it can prove to have lost nothing. Any number may run at once.
type Prover struct {
	*Watch
	Verifier verification.Verifier
}

// Run works until ctx ends.
func (p Prover) Run(ctx context.Context) error {
	outage := telemetry.NewOutage(p.Log, "proving that a promotion has lost nothing")
	for wait.For(ctx, proveEvery) {
		if p.unsettledSince().IsZero() {
			continue
		}
		err := p.prove(ctx)
		if outage.Note(ctx, err); err == nil {
			_ = p.Refresh(ctx) // if this fails, the watch's own loop reports it
		} else {
			wait.For(ctx, refreshEvery)
		}
	}
	return nil
}

func (p Prover) prove(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, proofPatience)
	defer cancel()
	promotion, err := readPromotion(ctx, p.Pool)
	if err != nil {
		return err
	}
	if inForce, err := p.Read(ctx); err != nil || !inForce.needsNewEpoch || inForce.copied || promotion.Doubt() != "" {
		return err // the watch closes the bank
	}
	// No relay publishes meanwhile, so Kafka's newest messages are still the old primary's.
	marks, published, err := p.Witnesses.askKafka(ctx, witnessBudget)
	if err != nil {
		return fmt.Errorf("read the topic's newest messages: %w", err)
	}
	// If this finds a loss, it changes the ledger's last timeline, and so nothing that follows has any effect.
	if err := p.Pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		return p.Witnesses.closeBankIfCommitsLost(ctx, conn.Conn(), evidence{marks: marks})
	}); err != nil {
		return err
	}
	if doubt := promotion.DoubtGiven(published); doubt != "" {
		return p.closeUnproven(ctx, promotion, doubt, p.KeepMode)
	}
	report, err := p.Verifier.CheckNewest(ctx)
	if err != nil {
		return fmt.Errorf("check the newest rows: %w", err)
	}
	if report.FindingCount > 0 {
		p.Log.ErrorContext(ctx, "the newest rows of the promoted ledger have findings", "findings", report.FindingCount)
		return p.closeUnproven(ctx, promotion, "its newest rows do not verify", false)
	}
	return p.reopen(ctx, promotion, proof{
		Server: promotion.Server, PrimaryName: promotion.PrimaryName, StandbyNames: promotion.StandbyNames,
		Heartbeat: promotion.Heartbeat.UTC(), Published: published.UTC(), Checked: report.Checked,
	})
}
