package backend

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// maxKeys bounds the keys that a back end has in force or asked for.
const maxKeys = 5

var (
	errNameTaken   = problem.New(problem.Conflict, "name_taken", "A back end has that name, or has had it, or is waiting to be approved under it.")
	errRevoked     = problem.New(problem.Conflict, "service_revoked", "The back end has been revoked. Register a new one.")
	errKeyKnown    = problem.New(problem.Conflict, "key_already_used", "The back end has this key, has had it, or is waiting for it to be approved. Make a new key.")
	errTooManyKeys = problem.New(problem.Conflict, "too_many_keys", fmt.Sprintf("A back end can have %d keys, with those that are waiting to be approved. Remove one first.", maxKeys))
)

// Registry stores back ends and their keys.
type Registry struct {
	Pool  *pgxpool.Pool
	Trail audittrail.Trail
}

// StoreRequested stores the back end or the key that a new request asks for, in that request's transaction.
// It counts only once the request is approved, so the approval's own commit is what gives the access.
func StoreRequested(ctx context.Context, tx pgx.Tx, request approval.Approval) error {
	access, owner := request.Access, request.Access.BackEnd
	if request.Kind == approval.BackEnd {
		owner = id.BackEnd(request.ID)
		if err := addUnderFreeName(ctx, tx, queries.AddServiceParams{ID: owner, Name: access.Name, Scopes: access.Scopes}); err != nil {
			return err
		}
	} else if err := checkTakesKey(ctx, tx, owner, access.BackEndKey); err != nil {
		return err
	}
	return queries.On(tx).AddServiceKey(ctx, queries.AddServiceKeyParams{ID: id.BackEndKey(request.ID), Service: owner, PublicKey: access.BackEndKey})
}

// addUnderFreeName never gives a name twice, since it is what the audit trail calls a back end.
func addUnderFreeName(ctx context.Context, tx pgx.Tx, added queries.AddServiceParams) error {
	if err := queries.On(tx).LockServiceNames(ctx); err != nil {
		return err
	}
	switch taken, err := queries.On(tx).IsServiceNameTaken(ctx, added.Name); {
	case err != nil:
		return err
	case taken:
		return errNameTaken
	}
	return queries.On(tx).AddService(ctx, added)
}

func checkTakesKey(ctx context.Context, tx pgx.Tx, owner id.BackEnd, key PublicKey) error {
	b, err := findLocked(ctx, tx, owner)
	switch {
	case err != nil:
		return err
	case b.Revoked():
		return errRevoked
	case slices.ContainsFunc(b.Keys, func(k Key) bool { return bytes.Equal(k.Public, key) }):
		return errKeyKnown
	case len(slices.DeleteFunc(b.Keys, Key.Removed)) >= maxKeys:
		return errTooManyKeys
	}
	return nil
}

// Revoke ends a back end's access for good, with its tokens and any request for a key.
func (r Registry) Revoke(ctx context.Context, act audit.Act, which id.BackEnd) (BackEnd, error) {
	return r.change(ctx, which, act.Allowed(nil), func(stored *queries.Queries, _ BackEnd, now time.Time) error {
		if err := stored.RevokeService(ctx, now, which); err != nil {
			return err
		}
		if err := stored.EndServiceKeyRequests(ctx, now, which); err != nil {
			return err
		}
		return stored.DeleteServiceTokens(ctx, which, now.Add(2*TokenLasts)) // all of them
	})
}

// RemoveKey takes a key away for good, and so ends the tokens that it got.
func (r Registry) RemoveKey(ctx context.Context, act audit.Act, owner id.BackEnd, key id.BackEndKey) (BackEnd, error) {
	return r.change(ctx, owner, act.Allowed(map[string]id.BackEndKey{"key_id": key}), func(stored *queries.Queries, b BackEnd, now time.Time) error {
		if !slices.ContainsFunc(b.Keys, func(k Key) bool { return k.ID == key && k.Approved() }) {
			return problem.Missing("key")
		}
		return stored.RemoveServiceKey(ctx, now, key)
	})
}

// change does something to a back end under its lock, records it, and returns the back end as it then is.
func (r Registry) change(ctx context.Context, which id.BackEnd, record audit.Event, do func(*queries.Queries, BackEnd, time.Time) error) (changed BackEnd, err error) {
	err = pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		before, err := findLocked(ctx, tx, which)
		if err != nil {
			return err
		}
		now := clock.Now()
		if err := do(queries.On(tx), before, now); err != nil {
			return err
		}
		if changed, err = find(ctx, tx, which); err != nil {
			return err
		}
		return r.Trail.Write(ctx, tx, now, record)
	})
	return changed, postgres.Explain(err)
}

// Find returns a back end.
func (r Registry) Find(ctx context.Context, wanted id.BackEnd) (BackEnd, error) {
	return find(ctx, r.Pool, wanted)
}

// List returns back ends older than before, newest first.
func (r Registry) List(ctx context.Context, before id.BackEnd, limit int) ([]BackEnd, error) {
	rows, err := queries.On(r.Pool).ListServices(ctx, before, limit)
	listed := make([]BackEnd, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		listed[i], err = withKeys(ctx, r.Pool, queries.GetServiceRow(rows[i]))
	}
	return listed, err
}

func findLocked(ctx context.Context, tx pgx.Tx, wanted id.BackEnd) (BackEnd, error) {
	if err := queries.On(tx).LockService(ctx, wanted); err != nil {
		return BackEnd{}, err
	}
	return find(ctx, tx, wanted)
}

func find(ctx context.Context, db postgres.DB, wanted id.BackEnd) (BackEnd, error) {
	row, err := queries.Expecting("back end", db).GetService(ctx, wanted)
	if err != nil {
		return BackEnd{}, err
	}
	return withKeys(ctx, db, row)
}

func withKeys(ctx context.Context, db postgres.DB, row queries.GetServiceRow) (BackEnd, error) {
	b := BackEnd{ID: row.ID, Name: row.Name, Scopes: row.Scopes, RegisteredAt: row.DecidedAt, RevokedAt: row.RevokedAt}
	keys, err := queries.On(db).ListServiceKeys(ctx, row.ID)
	for _, k := range keys {
		b.Keys = append(b.Keys, Key{ID: k.ID, Public: k.PublicKey, AddedAt: k.DecidedAt, LastUsedAt: k.LastUsedAt, RemovedAt: k.RemovedAt})
	}
	return b, err
}
