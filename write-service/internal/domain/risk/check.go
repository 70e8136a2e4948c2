package risk

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

const (
	maxRules   = 100 // in a profile; every transfer runs them all
	maxSignals = 16
	longest    = 31 * 24 * time.Hour
)

// Names go into the audit trail, so they are never free text.
var (
	validName   = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`)
	validSignal = regexp.MustCompile(`^[a-z][a-z_]{0,31}$`)

	errName = errors.New("a name must be up to 40 lower-case letters, digits, hyphens and underscores, starting with a letter")
)

// CheckSignals accepts what an app may say about itself.
func CheckSignals(signals []string) error {
	if len(signals) > maxSignals || slices.ContainsFunc(signals, func(s string) bool { return !validSignal.MatchString(s) }) {
		return fmt.Errorf(`must be at most %d names of up to 32 lower-case letters and underscores, such as "rooted"`, maxSignals)
	}
	return nil
}

// faults returns everything that is wrong with a policy, so that one start names it all.
func (p *Policy) faults() (faults []error) {
	note := func(place string, fault error) {
		if fault != nil {
			faults = append(faults, fmt.Errorf("%s: %w", place, fault))
		}
	}
	if p.ReviewExpiresAfter < time.Second || p.ReviewExpiresAfter > longest {
		note("review_expires_after", errors.New("must be from 1s to 744h"))
	}
	if p.RetryShortOrdersEvery < time.Second || p.RetryShortOrdersEvery > 12*time.Hour {
		note("retry_short_orders_every", errors.New("must be from 1s to 12h"))
	}
	if len(p.Fees) > maxRules {
		note("fees", fmt.Errorf("it has more than %d lines", maxRules))
	}
	for i := range min(len(p.Fees), maxRules) {
		note(fmt.Sprintf("fees, line %d", i+1), p.Fees.CheckLine(i, slices.Sorted(maps.Keys(p.Tiers))))
	}
	_, hasTier := p.Tiers[limit.Default.Tier]
	if _, hasProfile := p.Profiles[Standard]; !hasTier || !hasProfile {
		note("tiers and profiles", errors.New("neither can be empty; leave one out to keep its default"))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Tiers)) {
		note("tiers."+name, checkTier(name, p.Tiers[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Profiles)) {
		profile, place := p.Profiles[name], "profiles."+name
		note(place, checkProfile(name, profile))
		note(place+".requests", checkAllowance(profile.Requests))
		note(place+".sign_ins", checkAllowance(profile.SignIns))
		for i, rule := range profile.Rules {
			note(fmt.Sprintf("%s, rule %d (%s)", place, i+1, rule.Name), checkRule(rule, profile.Rules[:i]))
		}
	}
	return faults
}

func checkTier(name string, tier limit.Tier) error {
	var checks problem.Checks
	tier.Check(&checks)
	if fault, found := errors.AsType[*problem.Error](checks.Err()); found {
		return errors.New(fault.Detail)
	}
	if !validName.MatchString(name) {
		return errName
	}
	return nil
}

func checkProfile(name string, profile Profile) error {
	switch {
	case !validName.MatchString(name):
		return errName
	case profile.Rules == nil:
		return errors.New("it must list its rules; write `rules: []` for none")
	case len(profile.Rules) > maxRules:
		return fmt.Errorf("it has more than %d rules", maxRules)
	}
	return nil
}

func checkAllowance(a ratelimit.Allowance) error {
	if a.Burst < 1 || a.Burst > 1_000_000 || a.Every < time.Microsecond || a.Every > time.Hour {
		return errors.New("needs a burst from 1 to 1000000, and an every from 1us to 1h")
	}
	return nil
}

func checkRule(r Rule, earlier []Rule) error {
	_, currencyFault := money.ParseCurrency(string(r.Currency))
	switch {
	case !validName.MatchString(r.Name):
		return errName
	case r.Name == blockListRule || slices.ContainsFunc(earlier, func(e Rule) bool { return e.Name == r.Name }):
		return errors.New("the name is taken")
	case !r.Grade.Above(Allow):
		return errors.New("grade must be challenge, review or block")
	case r.AmountFrom.plain < 0 || r.DeviceNewerThan < 0:
		return errors.New("amount_from and device_newer_than cannot be negative")
	case r.Currency != "" && currencyFault != nil:
		return fmt.Errorf("currency %w", currencyFault)
	case CheckSignals(r.Signals) != nil:
		return fmt.Errorf("signals %w", CheckSignals(r.Signals))
	case r.AmountFrom.check(r.Currency) != nil:
		return r.AmountFrom.check(r.Currency)
	case r.Velocity != nil:
		return cmp.Or(checkVelocity(*r.Velocity), r.Velocity.Amount.check(r.Currency))
	case !r.NewRecipient && !r.AmountFrom.isSet() && r.Currency == "" && r.DeviceNewerThan == 0 && len(r.Signals) == 0:
		return errors.New("it has no condition; write `amount_from: 1` for every transfer")
	}
	return nil
}

func checkVelocity(v Velocity) error {
	switch {
	case v.By != ByCustomer && v.By != ByDevice && v.By != ByAddress:
		return errors.New("velocity.by must be customer, device or address")
	case v.Within < time.Second || v.Within > longest:
		return errors.New("velocity.within must be from 1s to 744h")
	case v.Transfers < 0 || v.Amount.plain < 0 || (v.Transfers != 0) == v.Amount.isSet():
		return errors.New("velocity needs a positive transfers or amount, and not both")
	case v.Transfers > v.Within.Microseconds():
		return errors.New("velocity cannot count more than one transfer a microsecond")
	}
	return nil
}
