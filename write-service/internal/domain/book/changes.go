package book

import (
	"cmp"
	"iter"
	"slices"

	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
)

// Change is a row before and after some commands. The store reads it, and must not alter either.
type Change[Row any] struct {
	Before *Row // nil for a new row
	After  *Row

	stage int
}

// Stage is a run of changes that can be written together, with only the last state of each row.
//
// Most batches have one. But the database checks each transfer against the limits as they
// stand when it is written, so a change of limits starts a new stage. Otherwise a transfer
// would be checked against a limit that was lowered after it, and the whole batch refused.
type Stage struct {
	Postings []ledger.Posting

	book   *Book
	number int // from 1
}

// StageWeight is the weight of a command that may start a stage, each of which has statements of its own.
const StageWeight = 8

func (b *Book) beginStage() { b.stages = append(b.stages, Stage{book: b, number: len(b.stages) + 1}) }

// Stages returns the book's changes in the order in which they have to be written.
func (b *Book) Stages() []Stage { return b.stages }

// ChangesIn returns what one stage did to the table.
func (t *Table[Key, Row]) ChangesIn(stage Stage) []Change[Row] {
	changes := t.logOf(stage.book).changes
	firstOf := func(number int) int {
		i, _ := slices.BinarySearchFunc(changes, number, func(c Change[Row], number int) int { return c.stage - number })
		return i
	}
	return changes[firstOf(stage.number):firstOf(stage.number+1)]
}

// Changes yields each row that the whole batch changed, as it was and as it is. A new row was the zero Row.
func (t *Table[Key, Row]) Changes(b *Book) iter.Seq2[*Row, *Row] {
	return func(yield func(before, after *Row) bool) {
		var zero Row
		for _, s := range t.logOf(b).slots {
			if !yield(cmp.Or(s.stored, &zero), s.row) {
				return
			}
		}
	}
}
