package postgres

import (
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/wonjang/wonjang/shared/problem"
)

// UniqueViolation is the SQLSTATE of a row whose key another row has.
const UniqueViolation = "23505"

// entryArchived is the SQLSTATE that the schema's own functions raise for an entry of a detached period.
const entryArchived = "WJ410"

// Code returns the SQLSTATE in err, or "" if the server did not send err.
func Code(err error) string {
	if sent, ok := errors.AsType[*pgconn.PgError](err); ok {
		return sent.Code
	}
	return ""
}

// Faulty reports whether the server refused a statement for what it says: bad
// data, a broken constraint or wrong SQL. Trying it again cannot help. Any other
// failure is the server being away or busy.
func Faulty(err error) bool {
	code := Code(err)
	if code == "" {
		return false
	}
	switch code[:2] {
	case "21", "22", "23", "42", "54", "P0":
		return true
	}
	return false
}

// Explain turns a failure of the server, as opposed to a faulty statement, into
// the problem that a caller sees. Problems and nil pass through.
func Explain(err error) error {
	if err == nil || Faulty(err) || problem.CodeOf(err) != "" {
		return err
	}
	if Code(err) == entryArchived {
		return fmt.Errorf("%w: %w", problem.Archived("That part of the ledger's history"), err)
	}
	if Code(err) == resolutionUnknown {
		return fmt.Errorf("%w: %w", problem.ErrOutcomeUnknown, err)
	}
	return fmt.Errorf("%w: %w", problem.ErrUnavailable, err)
}
