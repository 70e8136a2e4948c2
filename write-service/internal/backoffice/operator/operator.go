// Package operator holds the bank's named staff, their roles, and how they sign in.
package operator

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
)

// Role is a kind of work. Every role may read.
type Role string

// The roles.
const (
	Support  Role = "support"  // reads, with names and account numbers masked
	Acting   Role = "operator" // changes customers and accounts, and requests adjustments
	Approver Role = "approver" // decides other people's requests
	Admin    Role = "admin"    // manages operators and jobs
)

// Maker is not a role that anyone is given. Whoever has a role that makes requests has it.
const Maker Role = "operator or admin"

// Roles lists every role.
var Roles = []Role{Support, Acting, Approver, Admin}

// RoleNames lists every role as text.
func RoleNames() []string { return convertAll[string](Roles) }

// Operator is one person.
type Operator struct {
	ID       id.Operator
	Name     string
	Roles    []Role
	Disabled bool
	JoinedAt time.Time

	Issuer         string    // of the identity provider that they sign in through; empty if they have a token
	TokenExpiresAt time.Time // zero if they have no token, or one that never expires
	TokenState     TokenState
}

// Require returns a problem unless o has a role.
func (o Operator) Require(role Role) error {
	if role == Maker && (slices.Contains(o.Roles, Acting) || slices.Contains(o.Roles, Admin)) {
		return nil
	}
	if !slices.Contains(o.Roles, role) {
		return problem.New(problem.Forbidden, "forbidden", fmt.Sprintf("This needs the %s role.", role))
	}
	return nil
}

// SeesUnmasked reports whether o's work calls for whole names and account numbers.
func (o Operator) SeesUnmasked() bool {
	return slices.Contains(o.Roles, Acting) || slices.Contains(o.Roles, Approver)
}

var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN._@-]*$`) // a bound here would take megabytes

// CheckName accepts a name like a login or an e-mail address.
func CheckName(name string) error {
	if !validName.MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return errors.New("must be 1 to 64 letters, digits or . _ @ -, and start with a letter or digit")
	}
	return nil
}

// CheckRoles accepts one or more known roles.
func CheckRoles(roles []Role) error {
	if len(roles) == 0 || slices.ContainsFunc(roles, func(role Role) bool { return !slices.Contains(Roles, role) }) {
		return fmt.Errorf("must list one or more of %v", Roles)
	}
	return nil
}
