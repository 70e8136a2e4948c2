package rotation

import (
	"context"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/interbank/networkfile"
	"github.com/wonjang/wonjang/write-service/internal/platform/keyring"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// quietFor is how long a key must have gone unused before it retires, so that all its tokens have expired.
const quietFor = session.TokenLasts

// checkUnneeded objects to retiring keys on which something still depends.
func (r Rotation) checkUnneeded(ctx context.Context, active keyfile.Key, going []keyfile.Key) error {
	known, err := Records(ctx, r.Pool, r.File.Name)
	if err != nil {
		return err
	}
	for _, key := range going {
		if err := r.checkKeyUnneeded(ctx, key, known[key.ID], known[active.ID]); err != nil {
			return err
		}
	}
	return nil
}

func (r Rotation) checkKeyUnneeded(ctx context.Context, key keyfile.Key, record, active Record) error {
	now, used, replaced := clock.Now(), record.LastUsedAt, record.Since
	if record.State != string(key.State) {
		replaced = now // the register lacks the step, so it may have been taken just now
	}
	if r.File.Name == keyring.Token && key.State == keyfile.Previous {
		used = later(used, replaced) // a process that ended may not have recorded its last tokens
	}
	switch {
	case strings.HasPrefix(r.File.Name, networkfile.KeyPrefix) && used.After(active.LastUsedAt):
		return object("the gateway's latest message, at %s, was signed with the key %s", moment(used), key)
	case now.Sub(used) < quietFor:
		return object("the key %s was in use at %s, and may be needed until %s", key, moment(used), moment(used.Add(quietFor)))
	case r.File.Name != keyring.Audit || key.State != keyfile.Previous:
		return nil
	}
	open, err := queries.On(r.Pool).CountOpenInvitations(ctx, later(replaced, used), now.Add(-operator.InvitationLasts))
	if err == nil && open > 0 {
		return object("invitations of operators that are still open have halves made with the key %s (%d of them)", key, open)
	}
	return err
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func moment(at time.Time) string { return at.UTC().Format(time.RFC3339) }

// endOfHistory returns the last checkpoint or commit that a key which retires now can have signed.
func (r Rotation) endOfHistory(ctx context.Context, ring keyfile.Ring) (uint64, error) {
	switch r.File.Name {
	case keyring.Audit:
		return queries.On(r.Pool).GetNewestAuditCommit(ctx) // there is one, since this step's request is audited
	case keyring.Seal:
		if err := r.await(ctx, func(ctx context.Context) error { return r.checkChainHasMovedOn(ctx, ring) }); err != nil {
			return 0, err
		}
		newest, err := seal.Newest(ctx, r.Pool)
		return uint64(newest), err //nolint:gosec // it is not negative
	}
	return 0, nil
}

// checkChainHasMovedOn objects until the active key has signed the newest checkpoint. No checkpoint
// under an older key can then be on its way, and all that such a key signed is under the new key's hash.
func (r Rotation) checkChainHasMovedOn(ctx context.Context, ring keyfile.Ring) error {
	number, err := seal.Newest(ctx, r.Pool)
	if err != nil {
		return err
	}
	var newest seal.Checkpoint
	if number > 0 {
		if newest, err = seal.Find(ctx, r.Pool, ring, number); err != nil {
			return err
		}
	}
	if newest.Signer != ring.Active().ID {
		return object("no worker has sealed with the key %s yet", ring.Active())
	}
	losses, err := seal.Losses(ctx, r.Pool)
	for _, loss := range losses {
		if loss.Last > number {
			return object("the copies of lost checkpoints go up to %d, and would no longer verify: the chain is only at %d", loss.Last, number)
		}
	}
	return err
}
