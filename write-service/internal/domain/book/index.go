package book

import (
	"cmp"
	"fmt"
)

// Lookup is an Index of any type.
type Lookup interface{ fmt.Stringer }

// Lookups lists every index, so that the store can check that it knows how to load each.
var Lookups []Lookup

// Index finds the rows of a table by one key. A command declares the keys that it will use with
// Need, and then reads through the same index. The zero key has no rows, and need not be declared.
type Index[Key comparable, Row any] struct {
	name   string
	number int            // its place in Book.indexes
	keyOf  func(*Row) Key // a row's key may be set later, but never changes once it is
}

// entry is what a book knows about one key of an index.
type entry[Row any] struct {
	slots  []*slot[Row]
	wanted bool // a command of the batch declared the key, so the store has loaded all of its rows
	turn   int  // of the latest command that declared it
}

// newIndex adds an index to a table.
func newIndex[Key, TableKey comparable, Row any](table *Table[TableKey, Row], name string, keyOf func(*Row) Key) *Index[Key, Row] {
	x := &Index[Key, Row]{name: name, number: len(Lookups), keyOf: keyOf}
	Lookups = append(Lookups, x)
	table.indexers = append(table.indexers, x.add)
	return x
}

func (x *Index[Key, Row]) String() string { return x.name }

// Need declares keys.
func (x *Index[Key, Row]) Need(needs *Needs, keys ...Key) {
	b := needs.book
	for _, key := range keys {
		switch {
		case isZero(key):
		case needs.observe != nil:
			e := cmp.Or(x.entries(b)[key], &entry[Row]{})
			needs.observe(x, e.wanted, len(e.slots))
		default:
			e := x.entryFor(b, key)
			e.wanted, e.turn = true, b.turn
			for _, s := range e.slots {
				s.turn = b.turn
			}
		}
	}
}

// All returns a copy of each row that has a key.
func (x *Index[Key, Row]) All(b *Book, key Key) []Row {
	slots := x.declared(b, key)
	rows := make([]Row, len(slots))
	for i, s := range slots {
		rows[i] = *s.row
	}
	return rows
}

// Find returns a copy of the row that has a unique key, if there is one.
func (x *Index[Key, Row]) Find(b *Book, key Key) (row Row, found bool) {
	if slots := x.declared(b, key); len(slots) > 0 {
		return *slots[0].row, true
	}
	return row, false
}

// Get is Find for a row that must exist. It panics if the row does not.
func (x *Index[Key, Row]) Get(b *Book, key Key) Row { return x.must(x.Find(b, key)) }

// Neither panic names the key, which could be an account number, and would go into the log.
func (x *Index[Key, Row]) must(row Row, found bool) Row {
	if !found {
		panic("a row that must exist is not among the " + x.name)
	}
	return row
}

func (x *Index[Key, Row]) declared(b *Book, key Key) []*slot[Row] {
	e := x.entries(b)[key]
	if b.turn != 0 && !isZero(key) && (e == nil || e.turn != b.turn) {
		panic("a command used a row that its Need did not declare, among the " + x.name)
	}
	if e == nil {
		return nil
	}
	return e.slots
}

// Wanted returns the keys that the batch's commands have declared, each once and in no order.
func (x *Index[Key, Row]) Wanted(b *Book) []Key {
	entries := x.entries(b)
	keys := make([]Key, 0, len(entries))
	for key, e := range entries {
		if e.wanted {
			keys = append(keys, key)
		}
	}
	return keys
}

// add files a slot under its row's key, unless the row had that key before.
func (x *Index[Key, Row]) add(b *Book, s *slot[Row], before, after *Row) {
	if key := x.keyOf(after); !isZero(key) && (before == nil || x.keyOf(before) != key) {
		e := x.entryFor(b, key)
		e.slots = append(e.slots, s)
	}
}

func (x *Index[Key, Row]) entries(b *Book) map[Key]*entry[Row] {
	entries, _ := b.indexes[x.number].(map[Key]*entry[Row]) // nil until the first is added
	return entries
}

func (x *Index[Key, Row]) entryFor(b *Book, key Key) *entry[Row] {
	entries := x.entries(b)
	if entries == nil {
		entries = map[Key]*entry[Row]{}
		b.indexes[x.number] = entries
	}
	e := entries[key]
	if e == nil {
		e = &entry[Row]{}
		entries[key] = e
	}
	return e
}

func isZero[Key comparable](key Key) bool {
	var zero Key
	return key == zero
}
