package risk

import (
	"cmp"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/shared/money"
)

// Subject is whose transfers a velocity counts.
type Subject string

// The subjects.
const (
	ByCustomer Subject = "customer"
	ByDevice   Subject = "device"
	ByAddress  Subject = "address"
)

// Velocity is met by a transfer that takes its subject past a number of transfers,
// or past an amount, within a time. It is a bucket of that size, which drains in
// that time. So its whole state is one time, when it will be empty, and no
// transfer has to look at earlier ones. Amounts have a bucket for each currency.
type Velocity struct {
	By        Subject       `yaml:"by"`
	Transfers int64         `yaml:"transfers"`
	Amount    Threshold     `yaml:"amount"`
	Within    time.Duration `yaml:"within"`

	each int64 // how many transfers one request counts as, if more than one
}

// add returns when the bucket will drain with one more transfer in it, and whether that overflows it.
// Size is the velocity's amount in the transfer's currency. If that has none, any money overflows.
func (v Velocity) add(drainsAt time.Time, amount, size money.Amount, now time.Time) (after time.Time, overflows bool) {
	var share time.Duration
	switch {
	case v.each > v.Transfers:
		return now.Add(v.Within), true
	case v.Transfers > 0:
		share = v.Within / time.Duration(v.Transfers) * time.Duration(max(v.each, 1))
	case amount > size:
		return now.Add(v.Within), true
	case amount > 0:
		share = time.Duration(float64(v.Within) * (float64(amount) / float64(size)))
	}
	if drainsAt.Sub(now) > 2*v.Within+time.Minute {
		drainsAt = now // no transfers fill it so far, so a clock that was ahead did
	}
	level := max(drainsAt.Sub(now), 0) + share.Truncate(time.Microsecond)
	return now.Add(min(level, v.Within)), level > v.Within
}

// Counters are the buckets of a customer and their devices, each with when it
// drains, in Unix microseconds. They are stored on the customer's own row.
type Counters map[string]int64

// ScanBytes implements pgtype.BytesScanner, in half the time that pgx's own JSON takes.
func (c *Counters) ScanBytes(stored []byte) error {
	if *c = nil; stored == nil {
		return nil
	}
	return json.Unmarshal(stored, c)
}

// undrained returns a copy without the empty buckets, which keeps the row small.
func (c Counters) undrained(now time.Time) Counters {
	kept := make(Counters, len(c))
	for name, drainsAt := range c {
		if drainsAt > now.UnixMicro() {
			kept[name] = drainsAt
		}
	}
	return kept
}

// AddressRule names one bucket of an IP address.
type AddressRule struct{ Address, Rule string }

// AddressCounter is a bucket that customers share.
type AddressCounter struct {
	AddressRule
	DrainsAt time.Time
}

// count adds a transfer to a rule's bucket, and reports whether that overflows it.
func (a *Assessment) count(profile string, rule Rule, f Facts) (overflows bool) {
	name, size := rule.Name, rule.Velocity.Amount.in(f.Currency, rule.Currency)
	if rule.Velocity.Amount.isSet() && f.Currency != cmp.Or(rule.Currency, money.KRW) {
		name += "." + string(f.Currency)
	}
	velocity := *rule.Velocity
	if rule.Grade == Challenge && velocity.Transfers > 0 && f.Lines > 1 {
		// One signature passes a challenge for a whole batch, so each line counts. For a stricter grade the batch counts once.
		velocity.each = int64(f.Lines)
	}
	switch rule.Velocity.By {
	case ByAddress:
		counter := AddressCounter{AddressRule: AddressRule{Address: Subscriber(f.Address), Rule: profile + "." + name}}
		counter.DrainsAt, overflows = velocity.add(f.AddressDrainsAt(counter.AddressRule), f.Amount, size, f.Now)
		a.AddressCounters = append(a.AddressCounters, counter)
		return overflows
	case ByDevice:
		name += "." + f.Device.String()
	case ByCustomer:
	}
	drainsAt, overflows := velocity.add(time.UnixMicro(a.Counters[name]), f.Amount, size, f.Now)
	a.Counters[name] = drainsAt.UnixMicro()
	return overflows
}
