package simulator

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

// transfer is money on its way to or from another bank.
type transfer struct {
	Route      string `json:"route"`
	Reference  string `json:"reference"`
	EndToEndID string `json:"end_to_end_id"`
	Bank       string `json:"bank"`    // the other bank
	Account    string `json:"account"` // the recipient's
	Amount     int64  `json:"amount"`
	Sender     string `json:"sender,omitempty"`
	Memo       string `json:"memo,omitempty"`
	Date       string `json:"date,omitempty"`  // of a credit's settlement
	Fault      string `json:"fault,omitempty"` // with which a credit is booked

	// These are set when the bank sends a credit back.
	Original string `json:"original,omitempty"` // the credit's reference
	Reason   string `json:"reason,omitempty"`
}

// payment is all that has happened under one reference.
type payment struct {
	*transfer
	timesReceived, timesSettled int
	returning, returned         bool
	verdict                     verdict // for inquiries
}

type creditKey struct{ bank, reference, date string }

// books are the network's state. It is all in memory, and changes only by
// applying a record, so replaying the journal rebuilds it.
type books struct {
	journal *journal
	wake    chan struct{} // there are fresh tasks

	mu          sync.Mutex
	records     int
	payments    []*payment
	byReference map[string]*payment
	credited    map[creditKey]bool
	firstDates  map[creditKey]string // by bank and reference alone
	entries     []entry
	modes       map[string]mode
	tasks       map[int]*task // unfinished, by the number of the record that began them
	fresh       []*task       // not yet handed to runTasks
}

func openBooks(path string) (*books, error) {
	b := &books{
		wake: make(chan struct{}, 1), byReference: map[string]*payment{}, credited: map[creditKey]bool{}, tasks: map[int]*task{},
		firstDates: map[creditKey]string{},
		modes:      map[string]mode{"002": refuse, "003": hang, "004": refuse},
	}
	var err error
	b.journal, err = openJournal(path, b.apply)
	return b, err
}

// durably runs a function on the books, and returns once all that it wrote or
// saw is on disk. So the network never says what a crash could take back.
func (b *books) durably(use func() error) error {
	b.mu.Lock()
	err := use()
	b.mu.Unlock()
	if err != nil {
		return err
	}
	return b.journal.sync()
}

// view is durably for a function that only reads.
func (b *books) view(read func()) error {
	return b.durably(func() error { read(); return nil })
}

func (b *books) add(r record) error {
	r.At = time.Now()
	if err := b.journal.add(r); err != nil {
		return err
	}
	b.apply(r)
	return nil
}

func (b *books) write(r record) error {
	return b.durably(func() error { return b.add(r) })
}

// receive decides a payment's fate. It reads the clock under the lock, so none
// is accepted after an inquiry that came later than its send-by time.
func (b *books) receive(o order, delays Delays) (f fate, err error) {
	err = b.durably(func() error {
		f = fateOf(o, time.Now())
		if o.Original != "" && b.byReference[o.Reference] != nil {
			f = duplicate
		}
		wait := map[fate]time.Duration{settleLater: delays.Pending, settleAndReturn: delays.Return}[f]
		return b.add(record{Kind: received, Transfer: &o.transfer, Fate: f, Wait: wait})
	})
	return f, err
}

// orderCredit returns the task that delivers a credit, or nil if it is never to be delivered.
func (b *books) orderCredit(credit transfer) (t *task, err error) {
	err = b.durably(func() error {
		if err := b.add(record{Kind: creditOrdered, Transfer: &credit}); err != nil {
			return err
		}
		t = b.tasks[b.records]
		return nil
	})
	return t, err
}

func (b *books) inquire(route, reference string) (verdict, error) {
	v := notFound
	err := b.view(func() {
		if p := b.byReference[reference]; p != nil && p.Route == route {
			v = p.verdict
		}
	})
	return v, err
}

func (b *books) modeOf(member string) mode {
	b.mu.Lock()
	defer b.mu.Unlock()
	return cmp.Or(b.modes[member], normal)
}

func (b *books) listPayments() (list []sandboxclient.NetworkPayment, err error) {
	err = b.view(func() {
		list = make([]sandboxclient.NetworkPayment, 0, len(b.payments))
		for _, p := range slices.Backward(b.payments) {
			list = append(list, sandboxclient.NetworkPayment{
				TransferID: p.EndToEndID, Reference: p.Reference, Amount: p.Amount, Route: p.Route, BankCode: p.Bank,
				TimesReceived: p.timesReceived, TimesSettled: p.timesSettled, Settled: p.timesSettled > 0, Returned: p.returned,
				SendsBack: p.Original,
			})
		}
	})
	return list, err
}

// entriesSoFar needs no copy, because an entry never changes.
func (b *books) entriesSoFar() (entries []entry, now time.Time, err error) {
	err = b.view(func() { entries, now = b.entries, time.Now() })
	return entries, now, err
}

func (b *books) takeFreshTasks() (tasks []*task, err error) {
	err = b.view(func() {
		// Replay leaves finished ones here too.
		tasks = slices.DeleteFunc(b.fresh, func(t *task) bool { return b.tasks[t.number] == nil })
		b.fresh = nil
	})
	return tasks, err
}
