package seal

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const inRange = ` WHERE written_by >= $1 AND written_by < $2 ORDER BY written_by`

// Cut returns the start of a range: up to the commit that brings any table to a
// number of rows, and then full is true, or else up to the last commit with a row.
// So a piece never ends in ids that a crash could hand out again. It is empty,
// From equal to To, if the range has no rows.
func Cut(ctx context.Context, pool *pgxpool.Pool, whole Range, most int) (piece Range, full bool, err error) {
	piece = Range{From: whole.From, To: whole.From}
	for _, t := range tables {
		var rows int
		var last uint64
		err := pool.QueryRow(ctx, `SELECT count(*), coalesce(max(written_by), '0') FROM (SELECT written_by FROM `+t.name+inRange+` LIMIT $3) first`,
			whole.From, whole.To, most).Scan(&rows, &last)
		switch {
		case err != nil:
			return piece, false, fmt.Errorf("read %s: %w", t.name, err)
		case rows == most:
			piece.To, whole.To, full = last+1, last+1, true
		case rows > 0:
			piece.To = max(piece.To, last+1)
		}
	}
	return piece, full, nil
}

// Read streams a range's rows to out, a line each, and returns each table's digest.
func Read(ctx context.Context, pool *pgxpool.Pool, r Range, out io.Writer) (digests []Digest, err error) {
	digests = make([]Digest, len(tables))
	for i, t := range tables {
		if digests[i], err = t.read(ctx, pool, r, out); err != nil {
			return nil, fmt.Errorf("copy the rows of %s: %w", t.name, err)
		}
	}
	return digests, nil
}

func (t table) read(ctx context.Context, pool *pgxpool.Pool, r Range, out io.Writer) (Digest, error) {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	rows, _ := pool.Query(ctx, `SELECT `+strings.Join(names, ", ")+` FROM `+t.name+inRange+`, `+t.key,
		pgx.QueryResultFormats{pgx.BinaryFormatCode}, r.From, r.To) // rows reports the error
	defer rows.Close()

	digest, hash := Digest{Table: t.name}, sha256.New()
	earliest, latest := int64(math.MaxInt64), int64(math.MinInt64)
	var line []byte
	for rows.Next() {
		values := rows.RawValues()
		line = t.appendLine(line[:0], values)
		hash.Write(line)
		if _, err := out.Write(line); err != nil {
			return digest, err
		}
		digest.Rows++
		if at := values[1]; len(at) == 8 {
			earliest, latest = min(earliest, integer(at)), max(latest, integer(at))
		}
	}
	digest.SHA256 = hex.EncodeToString(hash.Sum(nil))
	if digest.Rows > 0 {
		digest.Earliest, digest.Latest = string(appendTime(nil, earliest)), string(appendTime(nil, latest))
	}
	return digest, rows.Err()
}

// Overdue reports whether the first commit from an id on is older than an age. Each
// that moves money has an audit record.
func Overdue(ctx context.Context, pool *pgxpool.Pool, from uint64, age time.Duration) (overdue bool, err error) {
	err = pool.QueryRow(ctx, `SELECT (SELECT occurred_at < now() - $2::interval FROM audit_events WHERE written_by >= $1 ORDER BY written_by LIMIT 1) IS TRUE`,
		from, age).Scan(&overdue)
	return overdue, err
}

// Postdated says which tables have rows from a commit that the server has yet to
// make. No checkpoint would reach those.
func Postdated(ctx context.Context, pool *pgxpool.Pool) (firstIn map[string]uint64, err error) {
	firstIn = map[string]uint64{}
	for _, t := range tables {
		var first *uint64
		err := pool.QueryRow(ctx, `SELECT min(written_by) FROM `+t.name+` WHERE written_by >= (SELECT unused FROM commit_horizon)`).Scan(&first)
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", t.name, err)
		}
		if first != nil {
			firstIn[t.name] = *first
		}
	}
	return firstIn, nil
}
