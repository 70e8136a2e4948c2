// Package settlement closes each business day, works out what the bank and each
// other institution owe each other for it, and posts that against the clearing account.
package settlement

import (
	"context"
	_ "embed"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/calendar"
	"github.com/wonjang/wonjang/write-service/internal/ledger"
)

//go:embed close.sql
var closeSQL string

// Day is a business day that has been closed: a calendar day in Seoul, or what
// there was of it when an operator closed it.
type Day struct {
	Date       time.Time
	Currency   money.Currency
	Clearing   id.Account
	After      int64 // the clearing account's entries that it holds are after this one,
	Last       int64 // up to this one
	ClosedAt   time.Time
	ComputedAt *time.Time
	SettledAt  *time.Time
}

// Position is a day's business with one institution.
type Position struct {
	BankCode      string       `json:"bank_code"`
	SentCount     int64        `json:"sent_count"`
	Sent          money.Amount `json:"sent"`
	ReceivedCount int64        `json:"received_count"`
	Received      money.Amount `json:"received"`
	ReturnedCount int64        `json:"returned_count"`
	Returned      money.Amount `json:"returned"`
	Transfer      id.Transfer  `json:"transfer_id,omitzero"`
}

// Net is what the institution owes this bank. It is negative if this bank owes.
func (p Position) Net() money.Amount { return p.Received + p.Returned - p.Sent }

// Close closes every day up to a date. It takes the clearing account's lock, so a
// posting that is being committed is either in a day that closes, or after it.
func Close(ctx context.Context, tx pgx.Tx, currency money.Currency, through time.Time) error {
	var clearing id.Account
	if err := tx.QueryRow(ctx, `SELECT id FROM accounts WHERE number = $1 FOR NO KEY UPDATE`, ledger.ClearingNumber(currency)).Scan(&clearing); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, closeSQL, clearing, through, currency)
	return err
}

// Today returns the date in Seoul.
func Today() (time.Time, error) {
	now, err := clock.Trusted()
	return calendar.DayOf(now), err
}

const selectDays = `SELECT day, currency, clearing_id, after_sequence_no, last_sequence_no, closed_at, computed_at, settled_at FROM settlement_days `

// Find returns a closed day.
func Find(ctx context.Context, db postgres.Querier, date time.Time) (Day, error) {
	return postgres.One(ctx, db, "closed day", pgx.RowToStructByPos[Day], selectDays+`WHERE day = $1`, date)
}

// List returns the closed days before a date, newest first.
func List(ctx context.Context, db postgres.Querier, before time.Time, limit int) ([]Day, error) {
	return postgres.All(ctx, db, pgx.RowToStructByPos[Day], selectDays+`WHERE day < $1 ORDER BY day DESC LIMIT $2`, before, limit)
}

// Positions returns a day's, which are none until it has been computed.
func Positions(ctx context.Context, db postgres.Querier, date time.Time) ([]Position, error) {
	return postgres.All(ctx, db, pgx.RowToStructByPos[Position], `
		SELECT bank_code, sent_count, sent, received_count, received, returned_count, returned, transfer_id
		FROM settlement_positions WHERE day = $1 ORDER BY bank_code`, date)
}
