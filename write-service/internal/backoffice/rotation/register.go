// Package rotation takes keys through the steps of a rotation, refuses a step that would lose
// something, and keeps the ledger's record of which keys are in use.
package rotation

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

// actions are what the audit trail calls a key's coming to a state. A key becomes previous only as another is activated.
var actions = map[keyfile.State]string{keyfile.Next: "key.add", keyfile.Active: "key.activate", keyfile.Retired: "key.retire"}

// Record is what the ledger knows of a key.
type Record = queries.Key

// List returns the record of every key, by name, with each name's active key first.
func List(ctx context.Context, db postgres.DB) ([]Record, error) { return queries.On(db).ListKeys(ctx) }

// Records returns the records of one name's keys, by id.
func Records(ctx context.Context, db postgres.DB, name string) (map[string]Record, error) {
	all, err := List(ctx, db)
	records := map[string]Record{}
	for _, record := range all {
		if record.Name == name {
			records[record.ID] = record
		}
	}
	return records, err
}

// Register is the ledger's record of keys.
type Register struct {
	Pool  *pgxpool.Pool
	Trail audittrail.Trail
}

// record brings the register up to a ring, and audits each change. Whichever process meets
// a change first records it, so even a file that was replaced by hand is on record.
func (r Register) record(ctx context.Context, by audit.Origin, name string, ring keyfile.Ring) error {
	return pgx.BeginFunc(ctx, r.Pool, func(tx pgx.Tx) error {
		q, now := queries.On(tx), clock.Now()
		if err := q.LockKeys(ctx, name); err != nil {
			return err
		}
		known, err := Records(ctx, tx, name)
		if err != nil || slices.ContainsFunc(ring.Keys, func(key keyfile.Key) bool { return known[key.ID].Step > ring.Step }) {
			return err
		}
		var events []audit.Event
		for _, key := range ring.Keys {
			was := known[key.ID]
			if was.State == string(keyfile.Retired) || was.State == string(key.State) && was.Step == ring.Step {
				continue
			}
			if err := q.PutKey(ctx, queries.PutKeyParams{Name: name, Key: key.ID, State: string(key.State), Step: ring.Step, Now: now}); err != nil {
				return err
			}
			isFirstKey := len(known) == 0 && ring.Step == 0
			if action, audited := actions[key.State]; audited && was.State != string(key.State) && !isFirstKey {
				events = append(events, by.Does(action, objectOf(name)).Allowed(map[string]string{"name": name, "key_id": key.ID}))
			}
		}
		if err := forgetUnlisted(ctx, q, known, ring); err != nil || len(events) == 0 {
			return err
		}
		return r.Trail.Write(ctx, tx, now, events...)
	})
}

// forgetUnlisted drops the keys of a file that was lost, or was put back as it had been. Retired keys stay on record.
func forgetUnlisted(ctx context.Context, q *queries.Queries, known map[string]Record, ring keyfile.Ring) error {
	for id, was := range known {
		if !ring.Lists(id) && was.State != string(keyfile.Retired) {
			if err := q.DeleteKey(ctx, was.Name, id); err != nil {
				return err
			}
		}
	}
	return nil
}

func objectOf(name string) audit.Object { return audit.Named("key", name) }

// checkNotRetired fails if a file still accepts a key that is on record as retired.
func checkNotRetired(records []Record, file *keyfile.File) error {
	for _, record := range records {
		if record.Name == file.Name && record.State == string(keyfile.Retired) && file.Ring().Accepts(record.ID) {
			return fmt.Errorf("%s is an old copy: it accepts the key %s, which has been retired", file.Path, record.ID)
		}
	}
	return nil
}
