package session

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/customer"
)

// Signature is how a request's step-up signature checked out.
type Signature string

// The results.
const (
	Unsigned Signature = ""
	Genuine  Signature = "valid"
	False    Signature = "invalid"
)

// Checker returns a function that holds a signature against a text, by the key of
// the caller's own device. That key never changes, so it is read with no lock, and waits for no standby.
func (g Gate) Checker(ctx context.Context, caller Caller, signature string) (func(text string) Signature, error) {
	if signature == "" {
		return func(string) Signature { return Unsigned }, nil
	}
	var key customer.DeviceKey
	if err := g.Pool.QueryRow(postgres.Untracked(ctx), `SELECT public_key FROM devices WHERE id = $1`, caller.Device).Scan(&key); err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return nil, postgres.Explain(err)
	}
	return func(text string) Signature {
		if key.Signed(text, signature) {
			return Genuine
		}
		return False
	}, nil
}
