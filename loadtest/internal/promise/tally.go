package promise

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Endings are the last digits of an account for each thing that the simulator can do with a payment.
var Endings = []string{"0000", rejects, "0002", "0003", "0004", "0005", returns, "0007", denies, evades}

// Tally counts what happened in a round, by name.
type Tally map[string]int

// least is what has to happen before a round with no violation means anything.
var least = Tally{
	"transfers": 200, "transfers, first told as POSTED": 100, "transfers, first told as UNKNOWN": 1,
	"transfers, declined insufficient_funds": 1, "transfers, declined limit_exceeded": 1, "transfers, declined rail_unavailable": 1,
	"transfers, cancelled": 1, "transfers, with Redis and Kafka gone": 1, "credits": 1,
	"network, a credit sent back": 1,
	"sends, replayed":             1, "sends, unanswered": 1, "sends, 503 outcome_unknown": 1, "commits whose reply was cut": 1,
	"network, on the alternate route": 1, "requests refused for dry_run": 1, "requests refused for amount": 1, "requests refused for as_of": 1,
	"an operator alone, refused": 3, "statements withdrawn": 1, "transfers, left waiting by a revoked device": 1,
	"splits, posted": 2, "splits, reversed": 1, "holds, captured": 1, "batches": 1,
	"standing orders": 5, "standing orders, paused": 1, "standing orders, skipped": 1, "standing orders, cancelled": 1,
	"transfers, with a fee": 10, "transfers, free": 1, "transfers, declined fee_exceeds_max": 1, "transfers, between own accounts": 10,
	"sign-ups by a back end": 2, "customers erased": 1, "balances at a past time": 10,
	"reads, from the projection": 100, "reads, from the ledger": 1, "reads, with min_version": 1,
	"reads, revoked for longer than the bound": 1, "audits of the books": 1, "accounts changed while no standby answered": 1,
}

// Count needs only the history, the watch and the network's books for all that a round must have.
func Count(e Evidence) Tally {
	t := Tally{"credits": len(e.Credits), "commits whose reply was cut": e.CommitsLost, "audits of the books": e.Audits}
	t["transfers, with Redis and Kafka gone"] = len(e.WithoutCopies)
	if len(e.Writes) > 0 {
		t[directWrites] = len(e.Writes)
	}
	for _, s := range e.Silences {
		t["accounts changed while no standby answered"] += len(s.Unconfirmed)
	}
	carried := e.carriages()
	for _, p := range e.Payments {
		t.countPayment(p)
		if told := p.Result(); told != nil && carried[told.ID].received > 0 {
			t["network, ending "+p.Ending]++
		}
	}
	for _, p := range e.Network {
		t.addIf(p.Route == "alternate", "network, on the alternate route")
		t.addIf(p.SendsBack != "" && p.Settled, "network, a credit sent back")
	}
	for _, s := range e.Slips {
		t.addIf(s.Status == http.StatusBadRequest, "requests refused for "+s.Extra)
	}
	for _, act := range e.SoloActs {
		t.addIf(act.Final() && act.Status != http.StatusAccepted, "an operator alone, refused")
	}
	for _, s := range e.Splits {
		t.addIf(len(idsIn(s.Posts)) > 0, "splits, posted")
		t.addIf(len(idsIn(s.Reversals)) > 0, "splits, reversed")
	}
	t["notifications"] = len(e.Inbox.Items)
	t["balances at a past time"] = len(e.PastBalances)
	for _, h := range e.Holds {
		t.addIf(h.captured() > 0, "holds, captured")
		for _, c := range h.Captures {
			t.addIf(c.Status == http.StatusUnprocessableEntity, "holds, a capture declined "+c.Code)
		}
	}
	t["statements withdrawn"] = len(e.Withdrawn)
	t["customers erased"] = len(e.Erased)
	t["sign-ups by a back end"] = len(e.SignUps)
	for _, b := range e.Batches {
		t.addIf(b.ID() != "", "batches")
		t.addIf(slices.ContainsFunc(b.Cancels, func(r BatchReply) bool { return r.Told.ID != "" }), "batches, cancelled")
	}
	t.countOrders(e)
	t["transfers, left waiting by a revoked device"] = len(e.LeftWaiting)
	for _, r := range e.Readings {
		t["reads"]++
		t.addIf(r.putOff(), "reads, unanswered or 503")
		t.addIf(r.Final() && e.revokedFor(r.Caller, r.Call) > Bound, "reads, revoked for longer than the bound")
		if r.Served != nil {
			t["reads, from the "+string(r.Served.Source)]++
			t.addIf(r.Served.Stale, "reads, stale")
			t.addIf(r.MinVersion > 0, "reads, with min_version")
		}
	}
	return t
}

func (t Tally) countPayment(p Payment) {
	for _, r := range p.Sends {
		t["sends"]++
		t.addIf(r.Replayed, "sends, replayed")
		t.addIf(r.Status == 0, "sends, unanswered")
		t.addIf(r.Status == http.StatusServiceUnavailable, "sends, 503 "+r.Code)
	}
	t.addIf(slices.ContainsFunc(p.Cancels, func(r Reply) bool { return r.Told != nil }), "transfers, cancelled")
	if told := p.Result(); told != nil {
		t["transfers"]++
		t.addIf(told.Fee > 0, "transfers, with a fee")
		t.addIf(told.Fee == 0 && told.Status != failed && p.Price() > 0, "transfers, free")
		t.addIf(p.OwnMove, "transfers, between own accounts")
		t.addIf(told.Status != failed, "transfers, first told as "+told.Status)
		t.addIf(told.Status == failed, "transfers, declined "+told.Reason)
	}
}

func (t Tally) countOrders(e Evidence) {
	transfers := e.Ledger.byKey()
	for _, o := range e.Orders {
		t.addIf(o.ID != "", "standing orders")
		for name, calls := range map[string]Calls{"paused": o.Pauses, "skipped": o.Skips, "cancelled": o.Cancels} {
			_, done := calls.acknowledged()
			t.addIf(done, "standing orders, "+name)
		}
		for i := range o.Count {
			for before, try := range o.triesAt(i, transfers) {
				t[strings.TrimSpace("standing orders' payments, "+try.Status+" "+try.Reason)]++
				t.addIf(before > 0, "standing orders' payments, tried again")
			}
		}
	}
}

func (t Tally) addIf(happened bool, name string) {
	if happened {
		t[name]++
	}
}

// Lacks returns what happened too seldom for the round to count.
func (t Tally) Lacks() (names []string) {
	needed := maps.Clone(least)
	for _, ending := range Endings {
		needed["network, ending "+ending] = 1
	}
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		if t[name] < needed[name] {
			names = append(names, name)
		}
	}
	return names
}

// LacksInADrill is Lacks for a round on a cluster, which has faults of other kinds.
func (t Tally) LacksInADrill() []string {
	ofOtherFaults := []string{
		"transfers, with Redis and Kafka gone", "commits whose reply was cut", "accounts changed while no standby answered", "sends, unanswered", "sends, 503 outcome_unknown",
	}
	names := slices.DeleteFunc(t.Lacks(), func(name string) bool { return slices.Contains(ofOtherFaults, name) })
	if t[directWrites] == 0 {
		names = append(names, directWrites)
	}
	return names
}
