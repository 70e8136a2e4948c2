// Package sealedrows reads the tables that checkpoints seal: ledger transactions, entries and audit
// records. It streams their rows, a range of commits at a time, as lines whose bytes never change.
package sealedrows

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"math"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Range is the commits whose number is From or more, and less than To. A row's written_by is the
// number of its commit. Numbers, unlike times, show when a range can gain no more rows.
type Range struct {
	From uint64 `json:"from"`
	To   uint64 `json:"to"`
}

// Digest sums up one table's rows in a range.
type Digest struct {
	Table    string `json:"table"`
	Rows     int64  `json:"rows"`
	SHA256   string `json:"sha256"`
	Earliest string `json:"earliest,omitzero"` // the rows' times, to say where a range lies
	Latest   string `json:"latest,omitzero"`
}

const inRange = ` WHERE written_by >= $1 AND written_by < $2 ORDER BY written_by`

// FirstPiece returns the first part of a range. The piece ends with the commit that brings any table
// to most rows, in which case full is true, or else with the last commit that has a row. So it
// never ends in numbers that a crash could hand out again. If the range has no rows, the piece is
// empty: its From equals its To.
func FirstPiece(ctx context.Context, pool *pgxpool.Pool, whole Range, most int) (piece Range, full bool, err error) {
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

// InPieces calls visit for each piece of a range in turn, as FirstPiece divides it.
func InPieces(ctx context.Context, pool *pgxpool.Pool, whole Range, most int, visit func(Range) error) error {
	for {
		piece, full, err := FirstPiece(ctx, pool, whole, most)
		if err == nil && piece.To > piece.From {
			err = visit(piece)
		}
		if err != nil || !full {
			return err
		}
		whole.From = piece.To
	}
}

// Read streams a range's rows to out, a line each, and returns each table's digest.
func Read(ctx context.Context, pool *pgxpool.Pool, r Range, out io.Writer) ([]Digest, error) {
	hasher := NewHasher()
	err := hasher.Add(ctx, pool, r, out)
	return hasher.Digests(), err
}

// Hasher sums a range up one piece after another, so that its caller can pause in between.
type Hasher [TableCount]sum

// sum is a digest so far.
type sum struct {
	hash                   hash.Hash
	rows, earliest, latest int64
}

// NewHasher returns a hasher that has seen no rows.
func NewHasher() *Hasher {
	var h Hasher
	for i := range h {
		h[i] = sum{hash: sha256.New(), earliest: math.MaxInt64, latest: math.MinInt64}
	}
	return &h
}

// Add reads the next piece. It gives out each line in a write of its own, table by table.
func (h *Hasher) Add(ctx context.Context, pool *pgxpool.Pool, piece Range, out io.Writer) error {
	for i, t := range tables {
		if err := t.read(ctx, pool, piece, &h[i], out); err != nil {
			return fmt.Errorf("copy the rows of %s: %w", t.name, err)
		}
	}
	return nil
}

// MostRows returns how many rows it has seen of the table that has had most.
func (h *Hasher) MostRows() (most int) {
	for _, s := range h {
		most = max(most, int(s.rows))
	}
	return most
}

// Digests returns each table's digest of the pieces so far.
func (h *Hasher) Digests() []Digest {
	digests := make([]Digest, len(tables))
	for i, s := range h {
		digests[i] = Digest{Table: tables[i].name, Rows: s.rows, SHA256: hex.EncodeToString(s.hash.Sum(nil))}
		if s.rows > 0 {
			digests[i].Earliest, digests[i].Latest = string(appendTime(nil, s.earliest)), string(appendTime(nil, s.latest))
		}
	}
	return digests
}

func (t table) read(ctx context.Context, pool *pgxpool.Pool, r Range, s *sum, out io.Writer) error {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	rows, _ := pool.Query(ctx, `SELECT `+strings.Join(names, ", ")+` FROM `+t.name+inRange+`, `+t.key,
		pgx.QueryResultFormats{pgx.BinaryFormatCode}, r.From, r.To) // rows reports the error
	defer rows.Close()

	var line []byte
	for rows.Next() {
		values := rows.RawValues()
		line = t.appendLine(line[:0], values)
		s.hash.Write(line)
		if _, err := out.Write(line); err != nil {
			return err
		}
		s.rows++
		if at := values[1]; len(at) == 8 {
			s.earliest, s.latest = min(s.earliest, integer(at)), max(s.latest, integer(at))
		}
	}
	return rows.Err()
}

// FutureCommits finds rows that claim to be from a commit which the server has not made yet. No
// checkpoint would reach those. It returns the lowest such number for each table that has one.
func FutureCommits(ctx context.Context, pool *pgxpool.Pool) (firstIn map[string]uint64, err error) {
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
