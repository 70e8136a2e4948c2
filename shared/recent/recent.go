// Package recent remembers a bounded number of things, and forgets those that have gone unused.
package recent

// Map keeps every key that is among the last so many to be used, and at most twice as many.
// It is for one goroutine at a time.
//
// An LRU cache would forget in a more exact order, but needs a linked entry for each key. If
// the keys and values here have no pointers, the garbage collector has nothing to follow.
type Map[K comparable, V any] struct {
	least        int
	newer, older map[K]V
}

// New returns a map that keeps at least the last so many keys.
func New[K comparable, V any](least int) *Map[K, V] {
	return &Map[K, V]{least: least, newer: map[K]V{}, older: map[K]V{}}
}

// Get returns a key's value, and counts as a use of it.
func (m *Map[K, V]) Get(key K) (value V, known bool) {
	if value, known = m.newer[key]; known {
		return value, true
	}
	if value, known = m.older[key]; known {
		m.Put(key, value)
	}
	return value, known
}

// Put sets a key's value.
func (m *Map[K, V]) Put(key K, value V) {
	if m.newer[key] = value; len(m.newer) >= m.least {
		clear(m.older)
		m.newer, m.older = m.older, m.newer
	}
}
