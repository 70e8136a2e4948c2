package audittrail

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
)

// sampled is how many records a key is tried on, at each end of the trail. One that fits
// is enough, so that a forged record cannot keep the service from starting.
const sampled = 100

// selectApart leaves out the carried records, since to find the first of those can take a search of all history.
const selectApart = `SELECT ` + columns + ` FROM audit_records `

var errWrongKey = errors.New("--keys-dir: audit.key is not the key of this ledger's audit records, so nothing written with it would ever verify: give this service the bank's own keys")

// KeyCheck keeps a process that has the wrong key from writing. A record is never changed,
// so the harm would be for good.
type KeyCheck struct {
	Trail Trail

	passed atomic.Bool
}

// Admit refuses a connection until the key is known to fit the ledger's oldest or newest
// records, or there are none.
func (k *KeyCheck) Admit(ctx context.Context, conn *pgx.Conn) error {
	if k.passed.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	records, err := postgres.All(ctx, conn, pgx.RowToStructByPos[Stored],
		`(`+selectApart+`ORDER BY written_by LIMIT $1) UNION ALL (`+selectApart+`ORDER BY written_by DESC LIMIT $1)`, sampled)
	if err != nil {
		return fmt.Errorf("try audit.key on the ledger, which `write-service migrate` creates: %v", err) //nolint:errorlint // it is no fault of the statement that wanted a connection
	}
	if len(records) > 0 && len(k.Trail.Forged(records)) == len(records) {
		return errWrongKey
	}
	k.passed.Store(len(records) > 0)
	return nil
}
