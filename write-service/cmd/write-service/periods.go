package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"text/tabwriter"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/proof/archive"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/periods"
	"github.com/wonjang/wonjang/write-service/internal/store/queries"
)

type periodsCommand struct{ databaseFlags }

func (c periodsCommand) Run(ctx context.Context) error {
	pool, err := postgres.Open(ctx, c.DatabaseURL, "write-service periods", 1)
	if err != nil {
		return fmt.Errorf("--database-url: %w", err)
	}
	defer pool.Close()
	all, err := queries.On(pool).ListPeriods(ctx)
	if err != nil {
		return err
	}
	shown := func(at time.Time) string {
		if at.IsZero() {
			return "-"
		}
		return at.Format(time.RFC3339)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PERIOD\tSTATE\tOPENED\tENDED\tMB")
	for _, p := range all {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%.1f\n", p.Number, p.State, shown(p.OpenedAt), shown(p.EndedAt), float64(p.Bytes)/1e6)
	}
	return table.Flush()
}

type endPeriodCommand struct{ keyFlags }

func (c endPeriodCommand) Run(ctx context.Context, log *slog.Logger) error {
	pool, keys, err := c.open(ctx, "end-period")
	if err != nil {
		return err
	}
	defer pool.Close()
	ended, err := periods.Keeper{Pool: pool, Trail: audittrail.Under(keys.Audit), Log: log}.EndNow(ctx, audit.BySystem("end-period"))
	if err == nil {
		fmt.Printf("Period %d has ended, and period %d is open.\n", ended, ended+1)
	}
	return err
}

// periodFlags is for the commands that move a period. The service's own login cannot drop history, so they need the owner's.
type periodFlags struct {
	OwnerDatabaseURL string `required:"" placeholder:"URL" help:"PostgreSQL, as the owner of the database."`
	KeysDir          string `required:"" type:"path" placeholder:"DIR" help:"The folder of keys that init made."`
	ArchivesDir      string `required:"" type:"path" placeholder:"DIR" help:"Where each period's files are, in a folder of their own."`
	Period           int    `arg:"" help:"The period's number."`
}

func (f periodFlags) with(ctx context.Context, command string, work func(archive.Archiver) error) error {
	if f.Period < 0 || f.Period > math.MaxInt16 {
		return errors.New("a period's number is from 0 to 32767")
	}
	pool, keys, err := keyFlags{databaseFlags{f.OwnerDatabaseURL}, f.KeysDir}.openPool(ctx, command, 2)
	if err != nil {
		return err
	}
	defer pool.Close()
	trail := audittrail.Under(keys.Audit)
	if err := pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error { return (&audittrail.KeyCheck{Trail: trail}).Admit(ctx, conn.Conn()) }); err != nil {
		return err
	}
	return work(archive.Archiver{Pool: pool, Keys: keys.Seal, Trail: trail, Dir: f.ArchivesDir})
}

type archiveCommand struct{ periodFlags }

func (c archiveCommand) Run(ctx context.Context) error {
	return c.with(ctx, "archive", func(a archive.Archiver) error {
		m, err := a.Archive(ctx, c.Period)
		if err != nil {
			return err
		}
		for _, file := range m.Files {
			fmt.Printf("%s: %d rows\n", file.Name, file.Rows)
		}
		fmt.Printf("Period %d is in %s, and has been read back. Copy that somewhere safe before you detach it.\n", c.Period, archive.FolderOf(c.ArchivesDir, c.Period))
		return nil
	})
}

type detachCommand struct {
	periodFlags
	OlderThan time.Duration `default:"2160h" help:"Refuse a period that ended less than this long ago."`
}

func (c detachCommand) Run(ctx context.Context) error {
	return c.with(ctx, "detach", func(a archive.Archiver) error {
		if err := a.Detach(ctx, c.Period, c.OlderThan); err != nil {
			return err
		}
		fmt.Printf("Period %d is detached. Only its files can bring it back.\n", c.Period)
		return nil
	})
}

type attachCommand struct{ periodFlags }

func (c attachCommand) Run(ctx context.Context) error {
	return c.with(ctx, "attach", func(a archive.Archiver) error {
		if err := a.Attach(ctx, c.Period); err != nil {
			return err
		}
		fmt.Printf("Period %d is attached.\n", c.Period)
		return nil
	})
}
