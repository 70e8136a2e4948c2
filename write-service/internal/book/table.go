package book

import (
	"iter"
	"slices"
)

// Table holds the rows of one kind, and remembers which were changed.
type Table[Key comparable, Row any] struct {
	keyOf func(Row) Key
	index func(Row)     // may be nil
	watch func(key any) // told of each Put; may be nil

	slots   map[Key]*slot[Row]
	changed []*slot[Row] // in the order of their first change
}

type slot[Row any] struct {
	stored  *Row // as the database has it; nil for a new row
	row     Row
	changed bool
}

// Load adds a row as the database has it.
func (t *Table[Key, Row]) Load(row Row) {
	s := t.slotOf(row)
	s.stored, s.row = &row, row
}

// Get returns a copy of a row.
func (t *Table[Key, Row]) Get(key Key) (row Row, found bool) {
	if s := t.slots[key]; s != nil {
		return s.row, true
	}
	return row, false
}

// Put adds a row, or replaces one.
func (t *Table[Key, Row]) Put(row Row) {
	s := t.slotOf(row)
	s.row = row
	if !s.changed {
		s.changed = true
		t.changed = append(t.changed, s)
	}
	if t.watch != nil {
		t.watch(t.keyOf(row))
	}
}

func (t *Table[Key, Row]) slotOf(row Row) *slot[Row] {
	key := t.keyOf(row)
	s := t.slots[key]
	if s == nil {
		if t.slots == nil {
			t.slots = map[Key]*slot[Row]{}
		}
		s = &slot[Row]{}
		t.slots[key] = s
		if t.index != nil {
			t.index(row)
		}
	}
	return s
}

func (t *Table[Key, Row]) count(keys ...Key) int {
	count := 0
	for _, key := range keys {
		if t.slots[key] != nil {
			count++
		}
	}
	return count
}

// All yields every row, in no order.
func (t *Table[Key, Row]) All() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, s := range t.slots {
			if !yield(s.row) {
				return
			}
		}
	}
}

// Changes yields each row that was put, as it was and as it is. A new row was
// the zero Row.
func (t *Table[Key, Row]) Changes() iter.Seq2[Row, Row] {
	return func(yield func(before, after Row) bool) {
		for _, s := range t.changed {
			var before Row
			if s.stored != nil {
				before = *s.stored
			}
			if !yield(before, s.row) {
				return
			}
		}
	}
}

// Added returns the rows that the database lacks.
func (t *Table[Key, Row]) Added() []Row { return t.rows(false) }

// Updated returns the rows that the database has in an older form.
func (t *Table[Key, Row]) Updated() []Row { return t.rows(true) }

func (t *Table[Key, Row]) rows(stored bool) []Row {
	var rows []Row
	for i, s := range t.changed {
		if (s.stored != nil) == stored {
			rows = slices.Grow(rows, len(t.changed)-i)
			rows = append(rows, s.row)
		}
	}
	return rows
}
