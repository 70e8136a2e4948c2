package promise

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

// lies are changes to the sound round, each under what must be said of it.
type lies map[string]func(e *Evidence)

func (l lies) mustBreak(t *testing.T, promise string) {
	t.Helper()
	for complaint, tell := range l {
		e := sound()
		tell(&e)
		var said []string
		for _, v := range Check(e) {
			if v.Promise == promise {
				said = append(said, v.What)
			}
		}
		assert.Contains(t, fmt.Sprint(said), complaint)
	}
}

func (e *Evidence) transfer(place int) *Transfer { return &e.Ledger.Transfers[place] }

func (e *Evidence) sendAgain(place int, r Reply) {
	e.Payments[place].Sends = append(e.Payments[place].Sends, r)
}

func TestASoundRoundBreaksNothing(t *testing.T) {
	assert.Empty(t, Check(sound()))
	assert.True(t, sound().AtRest())
}

func TestWhatThePromisesAllowBreaksNothing(t *testing.T) {
	for name, change := range map[string]func(e *Evidence){
		"an old balance that says so": func(e *Evidence) {
			e.Readings[0].Call, e.Readings[0].Served.Stale = at(40, 200), true
		},
		"a balance that is behind a commit, as of before it was seen": func(e *Evidence) {
			e.Readings[0].MinVersion, e.Readings[0].Served = 0, balance("ann", 2, 100, 12)
		},
		"usage that is given back and taken by one commit": func(e *Evidence) { e.transfer(denied).ChangedAt = second(30) },
		"a limit that starts again the next day": func(e *Evidence) {
			e.transfer(denied).ChangedAt, e.transfer(abroad).UsageDay = second(35), "tomorrow"
		},
		"a hold whose time passed before it got through": func(e *Evidence) {
			e.Payments = append(e.Payments, Payment{Key: Key{"ann", "4"}, ExecuteAt: second(41), Sends: []Reply{{Call: at(40, 0)}, {Call: at(42, 400)}}})
		},
		"a transaction with two legs on one account": func(e *Evidence) {
			e.Ledger.Entries[7] = Entry{Place{"bob", 2}, "gift", "KRW", 2, 32}
			e.Ledger.Entries = append(e.Ledger.Entries, Entry{Place{"bob", 3}, "gift", "KRW", 3, 35})
		},
		"an open transfer that an operator has": func(e *Evidence) {
			*e.transfer(denied) = Transfer{ID: "denied", Key: Key{"ann", "2"}, Rail: interbank, Status: "UNKNOWN", Amount: 25, Attention: "vanished"}
		},
	} {
		e := sound()
		change(&e)
		assert.Empty(t, Check(e), name)
	}
}

func TestP1RejectsBooksThatDoNotBalanceOrHaveChanged(t *testing.T) {
	lies{
		"transaction lunch sums to 1":       func(e *Evidence) { e.Ledger.Entries[3].Change++ },
		"in both KRW and USD":               func(e *Evidence) { e.Ledger.Entries[3].Currency = "USD" },
		"bob has 36, and its entries":       func(e *Evidence) { e.Ledger.States[7].Balance++ },
		"entry 2 of ann was changed":        func(e *Evidence) { e.Ledger.Entries[2].Change, e.Ledger.Entries[3].Change = -3, 3 },
		"was changed or deleted":            func(e *Evidence) { e.Ledger.Entries = e.Ledger.Entries[:2] },
		"does not verify: a broken seal":    func(e *Evidence) { e.LedgerFindings = "a broken seal" },
		"routine verification has findings": func(e *Evidence) { e.RoutineFindings = "a broken seal" },
	}.mustBreak(t, "P1")
}

func TestP2RejectsASecondEffect(t *testing.T) {
	lies{
		"with 2 transfers": func(e *Evidence) { e.sendAgain(lunch, Reply{Replayed: true, Told: &Told{ID: "other"}}) },
		"2 times as new":   func(e *Evidence) { e.sendAgain(abroad, e.Payments[abroad].Sends[0]) },
		"a second transfer": func(e *Evidence) {
			e.Ledger.Transfers = append(e.Ledger.Transfers, *e.transfer(gift))
		},
		"nobody asked for lunch": func(e *Evidence) { e.transfer(lunch).Text = "9" },
		"paid abroad 2 times":    func(e *Evidence) { e.Network[1].TimesSettled++ },
		"paid denied 2 times":    func(e *Evidence) { e.Network = append(e.Network, e.Network[0]) }, // on two routes
		"ann has 20, and with":   func(e *Evidence) { e.Ledger.States[5].Balance -= 30 },
		"bob has 40, and with":   func(e *Evidence) { e.Ledger.States[7].Balance += 5 },
	}.mustBreak(t, "P2")
}

func TestP3RejectsAMomentOfOverspending(t *testing.T) {
	lies{
		"ann had -1 available":           func(e *Evidence) { e.Ledger.States[2].Available = -1 },
		"limit for one transfer is 29":   func(e *Evidence) { e.Customers["ann"] = Terms{100, 29, 60} },
		"used 55 of a daily limit of 54": func(e *Evidence) { e.Customers["ann"] = Terms{100, 50, 54} },
		"used 75 of a daily limit of 60": func(e *Evidence) { e.transfer(denied).ChangedAt = second(31) },
	}.mustBreak(t, "P3")
}

func TestP4RejectsAnAnswerThatDoesNotStand(t *testing.T) {
	lies{
		"lunch was acknowledged as POSTED, and is not": func(e *Evidence) { e.transfer(lunch).ID = "made again" },
		"as POSTED , and is FAILED":                    func(e *Evidence) { e.transfer(abroad).Status = failed },
		"as FAILED cancelled, and is POSTED": func(e *Evidence) {
			e.Payments[lunch].Cancels = []Reply{{Told: &Told{ID: "lunch", Status: failed, Reason: "cancelled"}}}
		},
		"to version 9":               func(e *Evidence) { e.Payments[abroad].Sends[0].Told.SourceVersion++ },
		"was refused, and has":       func(e *Evidence) { e.sendAgain(lunch, Reply{Call: at(15, 400)}) },
		"credit gift was accepted":   func(e *Evidence) { e.Ledger.Transfers = e.Ledger.Transfers[:gift] },
		"the network was sent ghost": func(e *Evidence) { e.Network = append(e.Network, sandboxclient.NetworkPayment{TransferID: "ghost"}) },
		"part of a commit: no audit": func(e *Evidence) { e.BookFaults = []string{"no audit"} },
	}.mustBreak(t, "P4")
}

func TestP5RejectsAnEndingThatTheNetworkContradicts(t *testing.T) {
	lies{
		"the network paid it":   func(e *Evidence) { e.Payments[denied].Ending = "0002" },
		"never paid it":         func(e *Evidence) { e.Network = e.Network[:1] },
		"never returned it":     func(e *Evidence) { e.transfer(abroad).Status = reversed },
		"never rejected it":     func(e *Evidence) { e.transfer(denied).Reason, e.Network[0].Settled = "rail_rejected", false },
		"did reach the network": func(e *Evidence) { e.transfer(denied).Reason, e.Network[0].Settled = "rail_unavailable", false },
		"was sent 2 times":      func(e *Evidence) { e.Network[1].TimesReceived++ },
		"was asked for 21":      func(e *Evidence) { e.Network[1].Amount++ },
		"answered 500":          func(e *Evidence) { e.Payments[lunch].Sends[0].Status = 500 },
		"answered 400":          func(e *Evidence) { e.Payments[lunch].Sends[0].Status = 400 },
		"answered 401":          func(e *Evidence) { e.Payments[lunch].Sends[0].Status = 401 },
	}.mustBreak(t, "P5")
}

func TestP6RejectsWhatIsLeftOpen(t *testing.T) {
	moving := lies{
		"still UNKNOWN":               func(e *Evidence) { e.transfer(denied).Status = "UNKNOWN" },
		"return of abroad was never":  func(e *Evidence) { e.Payments[abroad].Ending = returns },
		"credit gift was never taken": func(e *Evidence) { e.Ledger.Transfers = e.Ledger.Transfers[:gift] },
	}
	moving.mustBreak(t, "P6")
	for name, tell := range moving {
		e := sound()
		tell(&e)
		assert.False(t, e.AtRest(), name)
	}
	lies{
		"never answered":    func(e *Evidence) { e.Payments[lunch].Sends = e.Payments[lunch].Sends[:1] },
		"there is no break": func(e *Evidence) { e.Breaks = nil },
	}.mustBreak(t, "P6")
}

func TestP7RejectsABalanceThatIsNotTrue(t *testing.T) {
	lies{
		"never had 71":     func(e *Evidence) { e.Readings[0].Served.LedgerBalance++ },
		"with 45 avail":    func(e *Evidence) { e.Readings[0].Served.AvailableBalance = 45 }, // which is another version's
		"in the future":    func(e *Evidence) { e.Readings[0].Served.AsOf = second(16) },
		"min_version was":  func(e *Evidence) { e.Readings[0].MinVersion++ },
		"not marked stale": func(e *Evidence) { e.Readings[0].Call = at(17, 200) },

		// What gives each away is a sender, the watcher, and another reader.
		"version 3 was seen 1s":  func(e *Evidence) { e.Readings[0].MinVersion, e.Readings[0].Served = 0, balance("ann", 2, 100, 14) },
		"version 3 was seen 10s": func(e *Evidence) { e.Readings[1].Served = balance("bob", 2, 30, 51) },
		"version 5 was seen 2s": func(e *Evidence) {
			e.Readings = append(e.Readings, Reading{Call: at(11, 200), Caller: "ann", Account: "ann", Served: balance("ann", 5, 70, 11)})
		},
	}.mustBreak(t, "P7")
}

func TestP7RejectsAccessThatHasEnded(t *testing.T) {
	lies{
		"shown to a stranger": func(e *Evidence) { e.Readings[0].Caller = "bob" },
		"revoked for 3s":      func(e *Evidence) { e.Readings[1].Call, e.Readings[1].Served.AsOf = at(54, 200), second(54) },
		"abroad was taken":    func(e *Evidence) { e.Revocations["ann"] = at(28, 200) },
		"answered 401":        func(e *Evidence) { e.Readings[2].Call = at(40, 401) },
		"answered 404":        func(e *Evidence) { e.Readings[3].Account = "ann" },
		"answered 500":        func(e *Evidence) { e.Readings[4].Status = 500 },
	}.mustBreak(t, "P7")
}

func TestP8RejectsACopyThatIsNeededOrNotRebuilt(t *testing.T) {
	lies{
		"was not posted while":     func(e *Evidence) { e.WithoutCopies[0].Sends = e.WithoutCopies[0].Sends[:1] },
		"no new watermark":         func(e *Evidence) { e.Rebuilt[0].Served.Source = "ledger" },
		"has come to speak":        func(e *Evidence) { e.Rebuilt[0].Since = second(61) }, // it was only written back
		"at rest, Redis has":       func(e *Evidence) { e.Rebuilt[0].Served = balance("ann", 5, 70, 61) },
		"does not verify: 1 wrong": func(e *Evidence) { e.RedisFindings = "1 wrong" },
	}.mustBreak(t, "P8")
}

func TestARoundInWhichLittleHappenedDoesNotCount(t *testing.T) {
	assert.Empty(t, Check(Evidence{}), "which is why it must not count")
	assert.Subset(t, Count(Evidence{}).Lacks(), []string{"transfers", "sends, replayed", "commits whose reply was cut", "network, ending 0008"})

	lacks := Count(sound()).Lacks()
	assert.Contains(t, lacks, "transfers")
	assert.NotContains(t, lacks, "sends, replayed")
	assert.NotContains(t, lacks, "network, ending 0008")
}
