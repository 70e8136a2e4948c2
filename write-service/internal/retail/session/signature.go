package session

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// Signature is the result of verifying the signature that a risky request has to carry.
type Signature string

// The results.
const (
	Unsigned         Signature = ""
	ValidSignature   Signature = "valid"
	InvalidSignature Signature = "invalid"
)

// SignatureVerifier returns a function that verifies a signature of a text, by the caller's own device: by its
// step-up key alone, if it has one. Every step-up is checked here. A key is never replaced, and a request that
// overlaps the adding of one may count as the earlier, so reading them takes no lock and waits for no standby.
func (a Authenticator) SignatureVerifier(ctx context.Context, caller Caller, signature string) (func(text string) Signature, error) {
	if signature == "" {
		return func(string) Signature { return Unsigned }, nil
	}
	keys, err := queries.On(a.Pool).GetDeviceKeys(postgres.Untracked(ctx), caller.Device)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return nil, err
	}
	key := keys.PublicKey
	if keys.StepUpKey != nil {
		key = keys.StepUpKey
	}
	return func(text string) Signature {
		if key.Signed(text, signature) {
			return ValidSignature
		}
		return InvalidSignature
	}, nil
}
