package rotation

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/telemetry"
	"github.com/wonjang/wonjang/shared/wait"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

const (
	recordEvery  = time.Second
	recordBudget = 5 * time.Second
)

// Recorder keeps the register up to date with the keys that a service has loaded and used.
type Recorder struct {
	Register
	Files []*keyfile.File
	Log   *slog.Logger
}

// Run records until ctx ends.
func (r Recorder) Run(ctx context.Context) error {
	outage, recorded := telemetry.NewOutage(r.Log, "recording the keys"), map[*keyfile.File]int{}
	for ; ctx.Err() == nil; wait.For(ctx, recordEvery) {
		outage.Note(ctx, r.catchUp(ctx, recorded))
	}
	return nil
}

func (r Recorder) catchUp(ctx context.Context, recordedStep map[*keyfile.File]int) error {
	if err := clock.Ready(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, recordBudget)
	defer cancel()
	for _, file := range r.Files {
		ring := file.Ring()
		if step, recorded := recordedStep[file]; !recorded || step != ring.Step {
			if err := r.record(ctx, audit.BySystem("serve"), file.Name, ring); err != nil {
				return err
			}
			recordedStep[file] = ring.Step
		}
		if err := file.TakeUsed(func(id string) error {
			return queries.On(r.Pool).NoteKeyUsed(ctx, queries.NoteKeyUsedParams{Name: file.Name, Key: id, Now: clock.Now()})
		}); err != nil {
			return err
		}
	}
	return nil
}

// CopyCheck keeps a process from starting on an old copy of a file. It would admit whoever
// holds a retired key, or write records and seals that never verify.
type CopyCheck struct {
	Files []*keyfile.File

	passed atomic.Bool
}

// Admit refuses a connection until none of the files accepts a key that is on record as retired. After that, a file may lag
// behind a retirement, but not so far that it still signs with the key, as it would if the process was cut off during a rotation.
func (c *CopyCheck) Admit(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, recordBudget)
	defer cancel()
	const undefinedTable = "42P01"
	records, err := List(ctx, conn)
	if postgres.Code(err) == undefinedTable { // the schema is older, and nothing has been retired
		return nil
	} else if err != nil {
		return fmt.Errorf("read the record of keys: %v", err) //nolint:errorlint // it is no fault of the statement that wanted a connection
	}
	check := checkNotRetired
	if c.passed.Load() {
		check = checkSignerNotRetired
	}
	for _, file := range c.Files {
		if err := check(records, file); err != nil {
			return err
		}
	}
	c.passed.Store(true)
	return nil
}

func checkSignerNotRetired(records []Record, file *keyfile.File) error {
	for _, record := range records {
		if record.Name == file.Name && record.State == string(keyfile.Retired) && record.ID == file.Ring().Active().ID {
			return fmt.Errorf("%s is an old copy: it signs with the key %s, which has been retired", file.Path, record.ID)
		}
	}
	return nil
}
