package promise

import (
	"time"

	"github.com/wonjang/wonjang/contracts/client/readclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

func second(n int64) time.Time { return time.Unix(n, 0) }

func at(n int64, status int) Call {
	return Call{Asked: second(n), Answered: second(n + 1), Status: status}
}

func balance(account string, version, amount, asOf int64) *readclient.Balance {
	return &readclient.Balance{
		AccountID: account, Version: version, LedgerBalance: amount, AvailableBalance: amount,
		AsOf: second(asOf), Source: readclient.BalanceSourceProjection,
	}
}

// The places of the sound round's transfers, among its payments and in its ledger.
const (
	lunch = iota
	denied
	abroad
	gift // a credit
)

// sound returns a round in which every promise is kept. Ann has 100, and may send 60 in a day:
//
//   - At 10 she pays Bob 30. The reply is lost, and she sends it again.
//   - At 20 she sends 25 to an account that the network pays and denies. It fails at 29.
//   - At 30 she sends 20 to another bank, which is paid.
//
// At 40 another bank pays Bob 5, and at 50 he signs out.
func sound() Evidence {
	var e Evidence
	e.Customers = map[string]Terms{"ann": {Funds: 100, PerTransfer: 50, Daily: 60}, "bob": {}}
	e.Payments = []Payment{
		lunch: {Key: Key{"ann", "1"}, To: "bob", Amount: 30, Sends: []Reply{
			{Call: at(10, 503)}, {Call: at(12, 201), Replayed: true, Told: &Told{ID: "lunch", Status: posted, SourceVersion: 3}},
		}},
		denied: {Key: Key{"ann", "2"}, Ending: denies, Amount: 25, Sends: []Reply{{Call: at(20, 202), Told: &Told{ID: "denied", Status: "UNKNOWN", SourceVersion: 4}}}},
		abroad: {Key: Key{"ann", "3"}, Ending: "0000", Amount: 20, Sends: []Reply{{Call: at(30, 201), Told: &Told{ID: "abroad", Status: posted, SourceVersion: 8}}}},
	}
	e.WithoutCopies = []Payment{e.Payments[lunch]}
	e.Credits = []Credit{{Reference: "gift", To: "bob", Amount: 5, Accepted: true}}
	e.Revocations = map[string]Call{"bob": at(50, 204)}
	e.Readings = []Reading{
		{Call: at(14, 200), Caller: "ann", Account: "ann", MinVersion: 3, Served: balance("ann", 3, 70, 14)},
		{Call: at(52, 200), Caller: "bob", Account: "bob", Served: balance("bob", 3, 35, 51)}, // within the bound
		{Call: at(54, 401), Caller: "bob", Account: "bob"},
		{Call: at(55, 404), Caller: "ann", Account: "bob"},
		{Call: at(56, 503), Caller: "ann", Account: "ann"},
	}
	e.Rebuilt = []LastReading{{Reading: Reading{Account: "ann", Served: balance("ann", 8, 50, 61)}, Since: second(60)}}

	e.Ledger.Transfers = []Transfer{
		lunch:  {ID: "lunch", Key: Key{"ann", "1"}, Rail: internal, Status: posted, Amount: 30, CreatedAt: second(10), UsageDay: "today"},
		denied: {ID: "denied", Key: Key{"ann", "2"}, Rail: interbank, Status: failed, Reason: "not_processed", Amount: 25, CreatedAt: second(20), ChangedAt: second(29), UsageDay: "today"},
		abroad: {ID: "abroad", Key: Key{"ann", "3"}, Rail: interbank, Status: posted, Amount: 20, CreatedAt: second(30), UsageDay: "today"},
		gift:   {ID: "gift", Key: Key{"clearing", "gift"}, Rail: incoming, Status: posted, Amount: 5},
	}
	e.Ledger.Entries = []Entry{
		{Place{"funding", 1}, "funds", "KRW", -100, -100},
		{Place{"ann", 1}, "funds", "KRW", 100, 100},
		{Place{"ann", 2}, "lunch", "KRW", -30, 70},
		{Place{"bob", 1}, "lunch", "KRW", 30, 30},
		{Place{"ann", 3}, "abroad", "KRW", -20, 50},
		{Place{"clearing", 1}, "abroad", "KRW", 20, 20},
		{Place{"clearing", 2}, "gift", "KRW", -5, 15},
		{Place{"bob", 2}, "gift", "KRW", 5, 35},
	}
	e.Ledger.States = []State{
		{"ann", 2, 100, 100},
		{"ann", 3, 70, 70},
		{"ann", 4, 70, 45},
		{"ann", 5, 70, 70},
		{"ann", 6, 70, 50},
		{"ann", 8, 50, 50},
		{"bob", 2, 30, 30},
		{"bob", 3, 35, 35},
		{"funding", 2, -100, -100},
	}
	e.Entries = map[Place]Entry{{"ann", 2}: e.Ledger.Entries[2]}
	e.Sightings = []Sighting{{"bob", 2, second(11)}, {"bob", 3, second(41)}}

	e.Network = []sandboxclient.NetworkPayment{
		{TransferID: "denied", Reference: "denied_1", Amount: 25, TimesReceived: 1, TimesSettled: 1, Settled: true},
		{TransferID: "abroad", Reference: "abroad_1", Amount: 20, TimesReceived: 1, TimesSettled: 1, Settled: true},
	}
	e.Breaks = []string{"denied"}
	return e
}
