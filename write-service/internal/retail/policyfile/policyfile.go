// Package policyfile reads the bank's policy: its tiers of limits, its risk rules and its block list.
package policyfile

import (
	"fmt"

	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/platform/configfile"
)

// Load returns the default policy, changed by a file if there is a path. A tier or
// a profile in the file replaces the whole of a default one of that name.
func Load(path string) (*risk.Policy, error) {
	policy, err := risk.NewPolicy(func(p *risk.Policy) error {
		if path == "" {
			return nil
		}
		return configfile.ReadYAML(path, p)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return policy, nil
}
