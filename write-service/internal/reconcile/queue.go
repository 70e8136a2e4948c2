package reconcile

import (
	"context"
	"math"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/audit"
)

const selectBreaks = `SELECT id, status, route, reference, transfer_id, statement_id, amount, ours, theirs, currency, suggested_cause, urgent, opened_at,
	coalesce(cause, ''), coalesce(note, ''), confirmed_by, confirmed_at, cleared_at, coalesce(cleared_because, '') FROM breaks `

var (
	errAlreadyConfirmed = problem.New(problem.Conflict, "already_decided", "The break has been confirmed with another cause or note.")
	errOwnUpload        = problem.New(problem.Forbidden, "maker_checker_violation", "An uploaded reversal is confirmed by someone other than who uploaded it.")
	errCleared          = problem.New(problem.Conflict, "already_cleared", "The difference has gone, so the break has left the queue.")
)

func scanBreak(row pgx.CollectableRow) (b Break, err error) {
	err = row.Scan(&b.ID, &b.Status, &b.Route, &b.Reference, &b.Transfer, &b.Statement, &b.Amount, &b.Ours, &b.Theirs, &b.Currency, &b.Suggested, &b.Urgent,
		&b.OpenedAt, &b.Cause, &b.Note, &b.ConfirmedBy, (*zeronull.Timestamptz)(&b.ConfirmedAt), (*zeronull.Timestamptz)(&b.ClearedAt), &b.ClearedBecause)
	b.OpenedAt, b.ConfirmedAt, b.ClearedAt = b.OpenedAt.UTC(), b.ConfirmedAt.UTC(), b.ClearedAt.UTC()
	return b, err
}

// Place is where a break comes in a list.
type Place struct {
	Urgent   bool         `json:"u"`
	Amount   money.Amount `json:"a"`
	OpenedAt time.Time    `json:"t"`
	ID       id.Break     `json:"i"`
}

// Search asks for the breaks in a status, of a transfer, or both.
type Search struct {
	Status   Status
	Transfer *id.Transfer
}

// Find returns a page, and where the next starts if there is one. The open queue has
// the urgent first, then the largest, then the oldest. Any other list is newest first.
func (s Search) Find(ctx context.Context, db postgres.Querier, after *Place, limit int) ([]Break, *Place, error) {
	if after == nil {
		after = &Place{Urgent: true, Amount: math.MaxInt64, ID: id.Break(uuid.Max)}
	}
	query, args := `WHERE status <> 'open' AND status = $2 AND id < $3 ORDER BY id DESC LIMIT $1`, []any{limit + 1, s.Status, after.ID}
	switch {
	case s.Transfer != nil:
		query, args = `WHERE transfer_id = $4 AND $2 IN (status, '') AND id < $3 ORDER BY opened_at DESC, id DESC LIMIT $1`, append(args, *s.Transfer)
	case s.Status == Open || s.Status == "":
		query = `WHERE status = 'open' AND (NOT urgent, -amount, opened_at, id) > ($2, $3, $4, $5) ORDER BY NOT urgent, -amount, opened_at, id LIMIT $1`
		args = []any{limit + 1, !after.Urgent, -after.Amount, after.OpenedAt, after.ID}
	}
	breaks, err := postgres.All(ctx, db, scanBreak, selectBreaks+query, args...)
	if len(breaks) <= limit {
		return breaks, nil, err
	}
	last := breaks[limit-1]
	return breaks[:limit], &Place{last.Urgent, last.Amount, last.OpenedAt, last.ID}, nil
}

// FindBreak returns a break, and the lines that the network has under its reference now.
func FindBreak(ctx context.Context, db postgres.Querier, wanted id.Break) (Break, []Line, error) {
	b, err := postgres.One(ctx, db, "break", scanBreak, selectBreaks+`WHERE id = $1`, wanted)
	if err != nil {
		return b, nil, err
	}
	lines, err := linesOf(ctx, db, b.Route, []string{b.Reference}, nil)
	return b, lines[b.Reference], err
}

// Confirm records a person's choice of the cause of the break that an act is about.
// It moves no money. With the same cause it is safe to repeat.
func Confirm(ctx context.Context, pool *pgxpool.Pool, trail audit.Trail, act audit.Act, cause Cause, note string) error {
	return postgres.Explain(pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		b, err := postgres.One(ctx, tx, "break", scanBreak, selectBreaks+`WHERE id = $1 FOR NO KEY UPDATE`, id.Break(act.Object.ID))
		var own bool
		if err == nil && b.Suggested == UploadedReversal {
			err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM statements WHERE uploaded_by = $4 AND id IN (
				SELECT statement_id FROM statement_lines WHERE reference = $1 AND route = $2 AND amount > 0 UNION SELECT $3::uuid))`,
				b.Reference, b.Route, b.Statement, id.Operator(act.Actor)).Scan(&own)
		}
		switch {
		case err != nil:
		case own:
			err = errOwnUpload
		case b.Status == Open:
			_, err = tx.Exec(ctx, `UPDATE breaks SET status = 'confirmed', cause = $2, note = nullif($3, ''), confirmed_by = $4, confirmed_at = now() WHERE id = $1`,
				b.ID, cause, note, id.Operator(act.Actor))
		case b.Cause == "":
			err = errCleared
		case b.Cause != cause || note != "" && note != typed.Normal(b.Note):
			err = errAlreadyConfirmed
		}
		if err != nil {
			return err
		}
		return trail.Write(ctx, tx, clock.Now(), act.Allowed(map[string]Cause{"suggested_cause": b.Suggested, "cause": cause}))
	}))
}

// Agreement is how people have judged the breaks for which one cause was suggested.
type Agreement struct {
	Suggested Cause         `json:"suggested_cause"`
	Confirmed int           `json:"confirmed"`
	Agreed    int           `json:"agreed"`
	Chosen    map[Cause]int `json:"chosen"`
}

// Agreements has an item for every cause. It reads an index of what people have confirmed, and no more.
func Agreements(ctx context.Context, db postgres.Querier) ([]Agreement, error) {
	type tally struct {
		Suggested, Chosen Cause
		Count             int
	}
	tallies, err := postgres.All(ctx, db, pgx.RowToStructByPos[tally], `SELECT suggested_cause, cause, count(*) FROM breaks WHERE cause IS NOT NULL GROUP BY 1, 2`)
	agreements := make([]Agreement, len(Causes))
	for i, cause := range Causes {
		a := Agreement{Suggested: cause, Chosen: map[Cause]int{}}
		for _, t := range tallies {
			if t.Suggested == cause {
				a.Confirmed += t.Count
				a.Chosen[t.Chosen] = t.Count
			}
		}
		a.Agreed = a.Chosen[cause]
		agreements[i] = a
	}
	return agreements, err
}
