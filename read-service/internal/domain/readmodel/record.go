// Package readmodel holds what the read service knows of the ledger, and the rules for how far
// that can be trusted.
package readmodel

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/contracts/events"
)

// Record is the state of one account, customer or device, from the ledger or from Redis.
type Record struct {
	Key     string // the id of the account, customer or device
	Version int64
	AsOf    time.Time   // State holds every change that was committed before this time
	State   string      // JSON, as in its events
	Mark    events.Mark // the ledger's newest commit, if the record has just been read from there
}

// Decode reads the record's state.
func (r Record) Decode(state any) error {
	if json.Unmarshal([]byte(r.State), state) != nil { // its message could quote an account number
		return fmt.Errorf("the record of %s is damaged; `read-service rebuild` repairs it", r.Key)
	}
	return nil
}

// LedgerStatus is the database's time, and what is needed to find and trust records at that time.
type LedgerStatus struct {
	Now        time.Time
	Epoch      int64
	Partitions int    // of the topic, and so of Redis
	Server     string // names this run of PostgreSQL, as in a mark; "" on a standby
	Closed     bool   // to customers, while the books are verified
	BankCode   string // "" until a write service has started
	TimeZone   string // the IANA name of the bank's
}
