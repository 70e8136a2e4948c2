package risk

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/wonjang/wonjang/shared/ratelimit"
	"github.com/wonjang/wonjang/write-service/internal/domain/fee"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

// Standard is a customer's profile unless an operator gives them another.
const Standard = "standard"

//go:embed default.yaml
var defaultPolicy []byte

// Policy is the policy file. Its zero value allows everything.
type Policy struct {
	Tiers              limit.Tiers        `yaml:"tiers"`
	ReviewExpiresAfter time.Duration      `yaml:"review_expires_after"`
	Profiles           map[string]Profile `yaml:"profiles"`
	BlockList          BlockList          `yaml:"block_list"`
	Fees               fee.Schedule       `yaml:"fees"`
	// RetryShortOrdersEvery is the pause between looks at a balance that was too low for a standing order.
	RetryShortOrdersEvery time.Duration `yaml:"retry_short_orders_every"`

	countsAddresses bool
}

// Profile is how one kind of customer is treated.
type Profile struct {
	Requests ratelimit.Allowance `yaml:"requests"` // of a customer, at each service
	SignIns  ratelimit.Allowance `yaml:"sign_ins"` // of a device
	// UnsignedDelegations lets a token alone give an account to a delegate.
	UnsignedDelegations bool `yaml:"unsigned_delegations"`
	// FrequentOrders lets a standing order fall due more than once a day. It is graded as one payment all the same.
	FrequentOrders bool   `yaml:"frequent_orders"`
	Rules          []Rule `yaml:"rules"`
}

// NewPolicy returns the default policy after override has changed it, or everything that is then wrong with it.
func NewPolicy(override func(*Policy) error) (*Policy, error) {
	p := &Policy{}
	if err := yaml.Unmarshal(defaultPolicy, p); err != nil {
		return nil, err
	}
	defaults := p.Profiles[Standard]
	if err := override(p); err != nil {
		return nil, err
	}
	for name, profile := range p.Profiles {
		profile.Requests, profile.SignIns = cmp.Or(profile.Requests, defaults.Requests), cmp.Or(profile.SignIns, defaults.SignIns)
		p.Profiles[name] = profile
		p.countsAddresses = p.countsAddresses ||
			slices.ContainsFunc(profile.Rules, func(r Rule) bool { return r.Velocity != nil && r.Velocity.By == ByAddress })
	}
	if err := errors.Join(append(p.faults(), p.BlockList.index())...); err != nil {
		return nil, fmt.Errorf("the policy has faults:\n%w", err)
	}
	return p, nil
}

// CountsAddresses reports whether any rule needs the counters of an IP address.
func (p *Policy) CountsAddresses() bool { return p.countsAddresses }

// CheckProfile accepts the name of a profile.
func (p *Policy) CheckProfile(name string) error {
	if _, known := p.Profiles[name]; !known {
		return fmt.Errorf("must be one of %s", strings.Join(slices.Sorted(maps.Keys(p.Profiles)), ", "))
	}
	return nil
}

// Profile returns the profile of a name. A name that is no longer in the policy gets the standard profile.
func (p *Policy) Profile(name string) Profile {
	_, profile := p.resolve(name)
	return profile
}

func (p *Policy) resolve(name string) (string, Profile) {
	if profile, known := p.Profiles[name]; known {
		return name, profile
	}
	return Standard, p.Profiles[Standard]
}
