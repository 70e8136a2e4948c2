package promise

import "time"

// The statuses that a transfer ends in, and the rails that clients' money takes.
const (
	posted, failed, reversed = "POSTED", "FAILED", "REVERSED"

	internal, interbank, incoming = "internal", "interbank", "incoming"
)

// Ledger is one snapshot of PostgreSQL.
type Ledger struct {
	Transfers []Transfer
	Batches   []StoredBatch
	Orders    []StoredOrder
	FeeIncome int64
	Entries   []Entry
	States    []State // oldest first
	Access    Access
	Splits    []StoredSplit
	Holds     []StoredHold
	SignUps   []SignUp
	Imported  map[string]int64 // the balances of imported customers, by external id
}

// Transfer is a transfer as it is stored.
type Transfer struct {
	ID                   string
	Key                  // a credit's is the clearing account and its reference
	Rail, Status, Reason string
	Amount, Fee          int64
	Free                 bool      // it counts among its month's free transfers
	CreatedAt, ChangedAt time.Time // its first and last steps
	UsageDay             string    // if it ever counted against a limit
	Attention            string    // why it is in the operators' queue
	SendsBack            string    // the reference of the credit that it returns, without its date
}

func (t Transfer) open() bool {
	return t.Status != posted && t.Status != failed && t.Status != reversed
}

// Entry is a ledger entry. Change is negative for a debit.
type Entry struct {
	Place
	Transaction, Currency string
	Change, BalanceAfter  int64
}

// Place is an entry's place in its account's history.
type Place struct {
	Account  string
	Sequence int64
}

// State is an account as one commit left it.
type State struct {
	Account                     string
	Version, Balance, Available int64
}

// Watch is what was seen of the ledger while the faults struck.
type Watch struct {
	Sightings  []Sighting
	Entries    map[Place]Entry `json:"-"` // as each was first seen
	Audits     int             // of the whole books, each in one snapshot
	BookFaults []string        // that they found
	// CommitsLost counts the commits that PostgreSQL confirmed, and the service never heard of.
	CommitsLost int
	Silences    []Silence
	Writes      []Write
}

// Sighting says that by some time, an account had reached a version.
type Sighting struct {
	Account string
	Version int64
	By      time.Time
}

func (l Ledger) byKey() map[Key]Transfer {
	return index(l.Transfers, func(t Transfer) Key { return t.Key })
}

func (l Ledger) byID() map[string]Transfer {
	return index(l.Transfers, func(t Transfer) string { return t.ID })
}

// latest returns each account's last state.
func (l Ledger) latest() map[string]State {
	return index(l.States, func(s State) string { return s.Account })
}

func (l Ledger) creditsByReference() map[string][]Transfer {
	credits := map[string][]Transfer{}
	for _, t := range l.Transfers {
		if t.Rail == incoming {
			credits[t.Text] = append(credits[t.Text], t)
		}
	}
	return credits
}

// index keeps the last item of each key.
func index[K comparable, T any](items []T, keyOf func(T) K) map[K]T {
	indexed := make(map[K]T, len(items))
	for _, item := range items {
		indexed[keyOf(item)] = item
	}
	return indexed
}
