package reconcile

import (
	"context"
	_ "embed"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/routing"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

var (
	//go:embed sql/credits.sql
	creditsSQL string
	//go:embed sql/lines.sql
	linesSQL string
)

const (
	selectTransfers = `SELECT id, amount, currency, created_at, steps, network, idempotency_key FROM transfers `
	lineColumns     = ` reference, day, amount, currency, times, booked_at, entry_id, note, statement_id, file_row, fetched_times, doubtful `
)

// scanTransfer reads only as much of a transfer as its position needs.
func scanTransfer(row pgx.CollectableRow) (t transfer.Transfer, err error) {
	var network []byte
	if err := row.Scan((*[16]byte)(&t.ID), (*int64)(&t.Amount), (*string)(&t.Currency), &t.CreatedAt, (*transfer.StoredSteps)(&t.Steps), &network, &t.Key.Text); err != nil {
		return t, err
	}
	if network != nil {
		err = json.Unmarshal(network, &t.Network)
	}
	return t, err
}

func scanLine(row pgx.CollectableRow) (l Line, err error) {
	err = row.Scan(&l.Reference, &l.Day, (*int64)(&l.Amount), (*string)(&l.Currency), &l.Times, (*zeronull.Timestamptz)(&l.At),
		&l.EntryID, &l.Note, &l.Statement, &l.Row, &l.Fetched, &l.Doubtful)
	return l, err
}

// linesOf returns what a route's statements have under each of some references: one
// line more than the bank's position there allows, if they have so many.
func linesOf(ctx context.Context, db postgres.Querier, route string, references []string, ours map[string]position) (map[string][]Line, error) {
	limits := make([]int, len(references))
	for i, reference := range references {
		limits[i] = ours[reference].mostLines() + 1
	}
	found, err := postgres.All(ctx, db, scanLine, linesSQL, route, references, limits)
	lines := make(map[string][]Line, len(references))
	for _, line := range found {
		lines[line.Reference] = append(lines[line.Reference], line)
	}
	return lines, err
}

// positionsOf returns what the bank has on a route under each of some references.
func positionsOf(ctx context.Context, db postgres.Querier, network *routing.Network, route string, references []string) (map[string]position, error) {
	var wanted [][16]byte
	for _, reference := range references {
		if named := transfer.ParseReference(reference).Transfer; !named.IsZero() {
			wanted = append(wanted, named)
		}
	}
	sent, err := postgres.All(ctx, db, scanTransfer, selectTransfers+`WHERE id = ANY ($1)`, wanted)
	if err != nil {
		return nil, err
	}
	positions := make(map[string]position, len(references))
	for _, t := range sent {
		for _, attempt := range attemptsOn(t, route) {
			positions[attempt.String()] = positionOf(t, attempt.Attempt, network.Routes[route])
		}
	}
	var others []string // which may look like the bank's own, if another bank runs this software
	for _, reference := range references {
		if _, isOurs := positions[reference]; !isOurs {
			others = append(others, reference)
		}
	}
	received, err := postgres.All(ctx, db, scanTransfer, creditsSQL, route, others)
	for _, t := range received {
		positions[t.Key.Text] = positions[t.Key.Text].withCredit(t)
	}
	return positions, err
}

// attemptsOn returns a transfer's attempts on a route. Only an escrow can have two.
func attemptsOn(t transfer.Transfer, route string) (attempts []transfer.Reference) {
	for i, attempt := range t.Network.Attempts {
		if attempt.Route == route {
			attempts = append(attempts, transfer.Reference{Transfer: t.ID, Attempt: i + 1})
		}
	}
	return attempts
}

// transferNamed returns the transfer that a text names, by an attempt's reference or by its id.
func transferNamed(text string) id.Transfer {
	if named, err := id.Parse[id.Transfer](text); err == nil {
		return named
	}
	return transfer.ParseReference(text).Transfer
}

// standIn is the reference of a line that has none.
func standIn(l Line) string {
	return fmt.Sprintf("(none: %+d %s on %s)", l.Amount, l.Currency, l.Day.Format(time.DateOnly))
}
