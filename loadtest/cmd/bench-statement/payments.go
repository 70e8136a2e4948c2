package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/id"
)

//go:embed payments.sql
var paymentsSQL string

var seoul = time.FixedZone("KST", 9*60*60)

// payment is one of the bank's, and a line of each statement.
type payment struct {
	id     id.Transfer
	at     time.Time
	amount int
}

// day is a run of payments, one every 50 ms.
type day struct {
	start time.Time
	count int
}

func (d day) payment(n int) payment {
	p := payment{at: d.start.Add(time.Duration(n) * 50 * time.Millisecond), amount: 1000 + n%9000}
	random := sha256.Sum256(strconv.AppendInt(nil, int64(n), 10))
	copy(p.id[8:], random[:])
	binary.BigEndian.PutUint64(p.id[:], uint64(p.at.UnixMilli())<<16|0x7000) // ids rise with time, as the bank's own do
	return p
}

func (p payment) reference() string { return "pay_" + strings.TrimPrefix(p.id.String(), "trf_") + "_1" }

// book writes the payments straight into the ledger, as sending them would take many minutes.
func (d day) book(ctx context.Context, ledger *pgx.Conn, accountNumber string) error {
	return pgx.BeginFunc(ctx, ledger, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `CREATE TEMP TABLE paid (n integer, id uuid, reference text, at timestamptz, amount bigint, total bigint) ON COMMIT DROP`); err != nil {
			return err
		}
		var total int
		_, err := tx.CopyFrom(ctx, pgx.Identifier{"paid"}, []string{"n", "id", "reference", "at", "amount", "total"}, pgx.CopyFromSlice(d.count, func(i int) ([]any, error) {
			p := d.payment(i + 1)
			total += p.amount
			return []any{i + 1, [16]byte(p.id), p.reference(), p.at, p.amount, total}, nil
		}))
		if err == nil {
			_, err = tx.Exec(ctx, strings.NewReplacer("NUMBER", accountNumber, "LINES", fmt.Sprint(d.count)).Replace(paymentsSQL))
		}
		return err
	})
}
