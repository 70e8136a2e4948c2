// Package settlement closes each business day, works out what the bank and each other
// institution owe each other for it, and moves those net amounts from the clearing
// account to the settlement account.
package settlement

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Day is a business day that has been closed. It is a calendar day in the bank's time zone, or as much
// of it as had passed when an operator closed it early.
type Day struct {
	Date     time.Time
	Currency money.Currency
	Clearing id.Account
	// The day has the clearing account's entries with sequence numbers above After, up to and including Last.
	After, Last int64

	ClosedAt   time.Time
	ComputedAt time.Time // zero until its positions are stored
	SettledAt  time.Time // zero until they are posted
}

func dayOf(row queries.SettlementDay) Day {
	return Day{
		Date: row.Day, Currency: row.Currency, Clearing: row.ClearingID, After: row.AfterSequenceNo, Last: row.LastSequenceNo,
		ClosedAt: row.ClosedAt, ComputedAt: row.ComputedAt, SettledAt: row.SettledAt,
	}
}

// Position is one day's business with one institution.
type Position struct {
	BankCode      string
	SentCount     int64
	Sent          money.Amount
	ReceivedCount int64
	Received      money.Amount
	ReturnedCount int64
	Returned      money.Amount
	// TransferID is the transfer that posted the net amount. It is zero until then, and for a net of zero.
	TransferID id.Transfer
}

// Net returns what the institution owes this bank. It is negative if this bank owes the institution.
func (p Position) Net() money.Amount { return p.Received + p.Returned - p.Sent }

// Close closes every day up to and including a date. It takes the clearing account's lock, so
// a posting that is being committed falls either wholly in a day that closes, or wholly after it.
func Close(ctx context.Context, tx pgx.Tx, currency money.Currency, through time.Time) error {
	q := queries.On(tx)
	clearing, err := q.LockClearingAccount(ctx, ledger.ClearingAccount.Number(currency))
	if err != nil {
		return err
	}
	return q.CloseSettlementDays(ctx, queries.CloseSettlementDaysParams{ClearingID: clearing, Currency: string(currency), Through: through})
}

// Today returns the bank's date, or an error if the clock cannot be trusted.
func Today() (time.Time, error) {
	now, err := clock.Trusted()
	return calendar.DayOf(now), err
}

// Find returns a closed day.
func Find(ctx context.Context, db postgres.DB, date time.Time) (Day, error) {
	row, err := queries.Expecting("closed day", db).GetSettlementDay(ctx, date)
	return dayOf(row), err
}

// List returns the closed days before a date, newest first.
func List(ctx context.Context, db postgres.DB, before time.Time, limit int) ([]Day, error) {
	rows, err := queries.On(db).ListSettlementDays(ctx, before, limit)
	days := make([]Day, len(rows))
	for i, row := range rows {
		days[i] = dayOf(row)
	}
	return days, err
}

// Positions returns a day's positions in order of bank code. It has none until it has been computed.
func Positions(ctx context.Context, db postgres.DB, date time.Time) ([]Position, error) {
	rows, err := queries.On(db).ListSettlementPositions(ctx, date)
	positions := make([]Position, len(rows))
	for i, row := range rows {
		positions[i] = Position(row)
	}
	return positions, err
}

// Object returns what stands for a day in the audit trail.
func Object(date time.Time) audit.Object { return audit.Named("day", date.Format(time.DateOnly)) }
