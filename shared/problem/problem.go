// Package problem holds the errors that a caller is meant to see. Each has a
// stable code and knows nothing of HTTP. Any other error is the bank's own
// fault, and its text stays in the log.
package problem

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Kind says who has to act on a problem, and how.
type Kind int

// The kinds of problem.
const (
	Invalid         Kind = iota + 1 // the request is malformed
	Unauthenticated                 // the caller is not known
	Forbidden                       // the caller is known, and may not do this
	NotFound                        // it does not exist, or is someone else's
	Conflict                        // the request clashes with an earlier one
	Declined                        // the request was understood, and the rules say no
	RateLimited                     // the caller has asked too often
	Unavailable                     // the bank cannot answer now; the same request may be sent again
	TooLarge                        // the request is over a limit of size
	NotAcceptable                   // the answer has no form that the caller accepts
	Gone                            // the answer lies in history that has been archived
)

// Error is a problem. Detail is shown to the caller, so it holds no secret.
type Error struct {
	Kind   Kind
	Code   string
	Detail string
	Field  string // the member, parameter or header at fault, if there is one

	RetryAfter time.Duration // how long to wait, if that is known
}

// Problems that every service has.
var (
	ErrOverloaded  = New(Unavailable, "overloaded", "The bank is at capacity. Send the same request again shortly.")
	ErrUnavailable = New(Unavailable, "unavailable", "The bank cannot answer now. Send the same request again shortly.")
	ErrRecovering  = &Error{
		Kind: Unavailable, Code: "unavailable", RetryAfter: 5 * time.Second,
		Detail: "The bank is recovering, and cannot do this yet. Send the same request again later.",
	}
	// ErrOutcomeUnknown means that a commit was sent, and is not known to be safe or to have failed.
	ErrOutcomeUnknown = New(Unavailable, "outcome_unknown",
		"The request may or may not have taken effect. Send it again unchanged, with the same Idempotency-Key if it had one.")
)

// New returns a problem.
func New(kind Kind, code, detail string) *Error {
	return &Error{Kind: kind, Code: code, Detail: detail}
}

// Field returns the problem of one bad field. The complaint follows the field's
// name, as in Field("amount", "is required").
func Field(name, complaint string) *Error {
	return &Error{Kind: Invalid, Code: "invalid_request", Detail: name + " " + complaint + ".", Field: name}
}

// Missing returns the problem of a thing that does not exist or is someone
// else's. The two read the same, so that ids cannot be probed.
func Missing(thing string) *Error {
	return New(NotFound, "not_found", "There is no such "+thing+".")
}

// Archived returns the problem of history whose period has been detached from the database. The subject starts a sentence.
func Archived(subject string) *Error {
	return New(Gone, "archived", subject+" is in the bank's archive, and cannot be read until the bank attaches it again.")
}

// IsArchived reports whether err holds a problem that Archived made.
func IsArchived(err error) bool { return CodeOf(err) == "archived" }

// IsMissing reports whether err holds a problem that Missing made.
func IsMissing(err error) bool { return CodeOf(err) == "not_found" }

// IsUnavailable reports whether err holds a problem of kind Unavailable: the bank gave no answer, not a refusal.
func IsUnavailable(err error) bool {
	p, ok := errors.AsType[*Error](err)
	return ok && p.Kind == Unavailable
}

// OneOf returns the complaint about a value that is not among those allowed, or nil.
func OneOf[T comparable](value T, allowed []T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("must be one of %v", allowed)
}

// CodeOf returns the code of the problem in err, or "" if there is none.
func CodeOf(err error) string {
	if p, ok := errors.AsType[*Error](err); ok {
		return p.Code
	}
	return ""
}

func (e *Error) Error() string { return e.Code + ": " + e.Detail }

// Checks collects the first complaint about a request's fields.
type Checks struct{ first error }

// Field notes a complaint about a field, unless it is nil.
func (c *Checks) Field(name string, complaint error) {
	if complaint != nil && c.first == nil {
		c.first = Field(name, complaint.Error())
	}
}

// Require notes that a field is missing, unless it is present.
func (c *Checks) Require(name string, present bool) {
	if !present {
		c.Field(name, errors.New("is required"))
	}
}

// Err returns the first complaint as a problem, or nil.
func (c *Checks) Err() error { return c.first }
