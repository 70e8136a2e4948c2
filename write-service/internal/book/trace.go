package book

import (
	"fmt"
	"slices"
)

// Traced is a command of a request that is being traced. The rows that it changes
// are marked with its span, which their events then carry.
type Traced struct {
	Command
	Traceparent string
}

// Decide implements Command.
func (t Traced) Decide(b *Book) error {
	if b.traceparents == nil {
		b.traceparents = map[fmt.Stringer][]string{}
	}
	b.watchPuts(func(key any) {
		if id, ok := key.(fmt.Stringer); ok && !slices.Contains(b.traceparents[id], t.Traceparent) {
			b.traceparents[id] = append(b.traceparents[id], t.Traceparent)
		}
	})
	defer b.watchPuts(nil)
	return t.Command.Decide(b)
}

// watchPuts watches the tables whose changes are published.
func (b *Book) watchPuts(watch func(key any)) {
	b.Customers.watch, b.Devices.watch, b.Accounts.watch, b.Transfers.watch = watch, watch, watch, watch
}

// TraceparentsOf returns the spans of the traced commands that changed the row with an id.
func (b *Book) TraceparentsOf(id fmt.Stringer) []string { return b.traceparents[id] }
