// Package risk grades a transfer by the bank's policy, before any money moves.
// Its rules are pure: the facts come from the rows that the transfer has locked.
package risk

import (
	"net/netip"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// What the grades answer with. Neither says which rule it was.
var (
	ErrStepUp  = problem.New(problem.Forbidden, "step_up_required", "Sign to_sign with this session's device, and send the same request again with the signature.")
	ErrBlocked = problem.New(problem.Declined, "risk_blocked", "The bank stopped this transfer. No money has left the account.")
)

// Grade is what is done about a transfer.
type Grade string

// The grades.
const (
	Allow     Grade = "allow"
	Challenge Grade = "challenge" // it needs the device's signature
	Refer     Grade = "review"    // it waits for an operator
	Block     Grade = "block"
)

var mildestFirst = []Grade{Allow, Challenge, Refer, Block}

// Above reports whether g is stricter than other. No grade at all counts as Allow.
func (g Grade) Above(other Grade) bool {
	return slices.Index(mildestFirst, g) > max(slices.Index(mildestFirst, other), 0)
}

// Rule gives a grade to the transfers that meet all of its conditions. No
// condition is met by a signal's absence, so an app cannot lower a grade.
type Rule struct {
	Name   string `yaml:"name"`
	Grade  Grade  `yaml:"grade"`
	Shadow bool   `yaml:"shadow"` // it stops nothing, and queues what it would have stopped

	NewRecipient    bool           `yaml:"new_recipient"`
	AmountFrom      Threshold      `yaml:"amount_from"`
	Currency        money.Currency `yaml:"currency"`
	DeviceNewerThan time.Duration  `yaml:"device_newer_than"`
	Signals         []string       `yaml:"signals"` // any one of them
	Velocity        *Velocity      `yaml:"velocity"`
}

// Facts are what a transfer is graded on.
type Facts struct {
	transfer.Request
	Now time.Time
	// Lines is how many payments the amount is the total of, if this is a batch.
	Lines int
	// OwnMove is set if it goes from one of the customer's own accounts to another.
	OwnMove bool

	Customer     id.Customer // who sends it
	Payer        id.Customer // whose money it is
	Profile      string
	NewRecipient bool
	Device       id.Device
	EnrolledAt   time.Time
	Signals      []string
	Address      netip.Addr

	Counters        Counters // the customer's
	AddressDrainsAt func(AddressRule) time.Time
}

func (r Rule) matches(f Facts) bool {
	if f.OwnMove && (r.Grade != Block || r.Velocity != nil || r.NewRecipient || r.AmountFrom.isSet()) {
		return false // the money stays with its owner, so only a device that may do nothing at all is stopped
	}
	return (!r.NewRecipient || f.NewRecipient) &&
		r.AmountFrom.metBy(f, r.Currency) &&
		(r.Currency == "" || f.Currency == r.Currency) &&
		(r.DeviceNewerThan == 0 || f.Now.Sub(f.EnrolledAt) < r.DeviceNewerThan) &&
		(len(r.Signals) == 0 || slices.ContainsFunc(r.Signals, func(signal string) bool { return slices.Contains(f.Signals, signal) }))
}

// Finding is the strictest grade of some rules that matched, and all their names.
type Finding struct {
	Grade Grade    `json:"grade,omitzero"`
	Rules []string `json:"rules,omitzero"`
}

func (f Finding) with(grade Grade, rule string) Finding {
	if grade.Above(f.Grade) {
		f.Grade = grade
	}
	f.Rules = append(f.Rules, rule)
	return f
}

// Assessment is what a policy makes of a transfer. A Finding is zero if no rule matched.
type Assessment struct {
	Live, Shadow Finding
	// NeedsSignature holds for a review too, if a rule challenges the transfer as
	// well: an operator's approval is no proof of who sent it.
	NeedsSignature bool

	// The counters with this transfer in them, to be kept if it is stored.
	Counters        Counters
	AddressCounters []AddressCounter
}

// Assess grades a transfer.
func (p *Policy) Assess(f Facts) Assessment {
	a := Assessment{Counters: f.Counters.undrained(f.Now)}
	if p.BlockList.Has(f.Customer, f.Payer, f.Destination) || p.BlockList.hasSession(f.Device, f.Address) {
		a.Live = a.Live.with(Block, blockListRule)
	}
	name, profile := p.resolve(f.Profile)
	for _, rule := range profile.Rules {
		// A velocity counts only the transfers that meet its rule's other conditions.
		if !rule.matches(f) || rule.Velocity != nil && !a.count(name, rule, f) {
			continue
		}
		if rule.Shadow {
			a.Shadow = a.Shadow.with(rule.Grade, rule.Name)
			continue
		}
		a.Live = a.Live.with(rule.Grade, rule.Name)
		a.NeedsSignature = a.NeedsSignature || rule.Grade == Challenge
	}
	a.NeedsSignature = a.NeedsSignature && a.Live.Grade != Block
	return a
}
