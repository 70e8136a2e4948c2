package book

import (
	"iter"
)

// tableCount is how many tables there are.
var tableCount int

// Table is one kind of row that commands read and change. It is also the index by primary key.
type Table[Key comparable, Row any] struct {
	*Index[Key, Row]

	number   int // its place in Book.tables
	indexers []func(b *Book, s *slot[Row], before, after *Row)
	// startsStage, if it is set, reports whether a change has to be written after all earlier ones. See Stage.
	startsStage func(before, after *Row) bool
}

// slot holds one row of a book.
type slot[Row any] struct {
	stored *Row // as the database has it; nil for a new row
	row    *Row // as it is now
	stage  int  // of its latest change; zero if it has none
	turn   int  // of the latest command that declared it or added it
}

// changeLog is what a book's commands have done to one table.
type changeLog[Row any] struct {
	slots   []*slot[Row] // those that were changed, in the order of their first change
	changes []Change[Row]
}

func newTable[Key comparable, Row any](name string, keyOf func(*Row) Key) *Table[Key, Row] {
	t := &Table[Key, Row]{number: tableCount}
	tableCount++
	t.Index = newIndex(t, name, keyOf)
	return t
}

func (t *Table[Key, Row]) startingStageIf(changed func(before, after *Row) bool) *Table[Key, Row] {
	t.startsStage = changed
	return t
}

// Find returns a copy of the row that has a primary key, if there is one. The command
// may have declared the row through any index of the table, or have added it.
func (t *Table[Key, Row]) Find(b *Book, key Key) (row Row, found bool) {
	if s := t.slotOf(b, key); s != nil && s.turn == b.turn {
		return *s.row, true
	}
	return t.Index.Find(b, key)
}

// Get is Find for a row that must exist. It panics if the row does not.
func (t *Table[Key, Row]) Get(b *Book, key Key) Row { return t.must(t.Find(b, key)) }

// Put adds a row, or replaces one that the command has declared.
func (t *Table[Key, Row]) Put(b *Book, row Row) {
	after := &row
	key := t.keyOf(after)
	s := t.slotOf(b, key)
	switch {
	case isZero(key):
		panic("a row with no key was put among the " + t.name)
	case s == nil:
		s = &slot[Row]{turn: b.turn}
	case s.turn != b.turn:
		t.declared(b, key)
	}
	if s.row != nil && t.startsStage != nil && t.startsStage(s.row, after) {
		b.beginStage()
	}
	t.reindex(b, s, after)
	if b.Traceparent != "" {
		b.noteTrace(key)
	}
	if s.stage == len(b.stages) {
		*s.row = row // only the last state of a stage is written
		return
	}
	log := t.logOf(b)
	if s.stage == 0 {
		log.slots = append(log.slots, s)
	}
	log.changes = append(log.changes, Change[Row]{Before: s.row, After: after, stage: len(b.stages)})
	s.row, s.stage = after, len(b.stages)
}

// Load adds a row as the database has it. It is for the store, before any command has run.
func (t *Table[Key, Row]) Load(b *Book, row *Row) {
	s := t.slotOf(b, t.keyOf(row))
	if s == nil {
		s = &slot[Row]{}
	}
	t.reindex(b, s, row)
	s.stored, s.row = row, row
}

// Loaded yields every row that the store has loaded, in no order.
func (t *Table[Key, Row]) Loaded(b *Book) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		for _, e := range t.entries(b) {
			if len(e.slots) > 0 && e.slots[0].stored != nil && !yield(e.slots[0].stored) {
				return
			}
		}
	}
}

func (t *Table[Key, Row]) slotOf(b *Book, key Key) *slot[Row] {
	if e := t.entries(b)[key]; e != nil && len(e.slots) > 0 {
		return e.slots[0]
	}
	return nil
}

func (t *Table[Key, Row]) reindex(b *Book, s *slot[Row], after *Row) {
	for _, add := range t.indexers {
		add(b, s, s.row, after)
	}
}

func (t *Table[Key, Row]) logOf(b *Book) *changeLog[Row] {
	log, begun := b.tables[t.number].(*changeLog[Row])
	if !begun {
		log = &changeLog[Row]{}
		b.tables[t.number] = log
	}
	return log
}
