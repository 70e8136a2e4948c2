package reconcile

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
)

// Reading is how a file was read. It is stored as JSON with its statement, for whoever checks that later.
type Reading struct {
	FileName     string              `json:"file_name,omitempty"`
	Layout       statement.Layout    `json:"layout"`
	Accounts     []string            `json:"accounts,omitempty"`
	Currency     money.Currency      `json:"currency"`
	MoneyIn      money.Amount        `json:"money_in"`
	MoneyOut     money.Amount        `json:"money_out"`
	Skipped      []statement.Message `json:"skipped,omitempty"`
	SkippedCount int                 `json:"skipped_count"`
	Warnings     []statement.Message `json:"warnings,omitempty"`
	Checksum     uint32              `json:"checksum"` // of its lines
}

// lineChecksum tells whether two layouts have made the same lines of one file.
type lineChecksum struct {
	sum    uint32
	buffer []byte
}

func (c *lineChecksum) add(line statement.Line) {
	c.buffer = append(c.buffer[:0], line.Currency...)
	for _, number := range [...]int64{int64(line.Row), int64(line.Amount), line.Day.Unix(), line.At.Unix(), int64(line.Status)} {
		c.buffer = binary.AppendVarint(c.buffer, number)
	}
	for _, reference := range line.References {
		c.buffer = append(append(c.buffer, reference...), 0)
	}
	c.buffer = append(c.buffer, line.Note...) // which may name a payment
	c.sum = crc32.Update(c.sum, crc32.IEEETable, c.buffer)
}

// ReadDifferentlyError refuses a file that was taken in before, and now gives other lines. To answer with the
// earlier result would suggest that the new layout had been applied, and to add the lines would count them twice.
type ReadDifferentlyError struct{ Earlier id.Statement }

func (e *ReadDifferentlyError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the problem that the caller is told.
func (e *ReadDifferentlyError) Unwrap() error {
	return problem.New(problem.Conflict, "read_differently",
		"This file was taken in as "+e.Earlier.String()+", and the route's layout now reads it differently. Withdraw that statement, and then upload the file again.")
}

// wasReadWith reports whether a stored statement's file would give the same lines again under a layout.
func (s Statement) wasReadWith(layout statement.Layout) bool {
	if s.Reading == nil {
		return layout.IsZero()
	}
	return slices.Equal(s.Reading.Layout.Answers(), layout.Answers())
}

// checkSameLines compares a stored statement with a new reading of its file.
func (s Statement) checkSameLines(again Statement) error {
	if s.Entries != again.Entries || s.Reading != nil && s.Reading.Checksum != again.Reading.Checksum {
		return &ReadDifferentlyError{s.ID}
	}
	return nil
}
