package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/rotation"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/networkfile"
	"github.com/wonjang/wonjang/write-service/internal/platform/keyring"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/worker/notification"
)

type keysCommand struct {
	Show     showKeysCommand    `cmd:"" help:"List the keys, their states, and the running services that have not loaded them."`
	Add      addKeyCommand      `cmd:"" help:"Add a key that the services accept, and do not use yet."`
	Activate activateKeyCommand `cmd:"" help:"Put the added key into use, once every service has it."`
	Retire   retireKeyCommand   `cmd:"" help:"Refuse the previous keys from now on, once nothing needs them."`
}

// keyFilesFlags names every file of keys, as serve's flags do.
type keyFilesFlags struct {
	keyFlags
	NetworkFile    string `type:"path" placeholder:"FILE" help:"The routes to other banks, for their secrets."`
	PushSecretFile string `placeholder:"FILE" help:"The push gateway's secret."`
}

type openKeys struct {
	pool    *pgxpool.Pool
	trail   audittrail.Trail
	network *routing.Network
	files   []*keyfile.File
}

func (f keyFilesFlags) openAll(ctx context.Context) (o openKeys, err error) {
	if o.network, _, err = networkfile.Load(f.NetworkFile, networkfile.Connectors()); err != nil {
		return o, fmt.Errorf("--network-file: %w", err)
	}
	gateways := networkfile.SecretFiles(o.network)
	if f.PushSecretFile != "" {
		push, err := notification.ReadSecret(f.PushSecretFile)
		if err != nil {
			return o, fmt.Errorf("--push-secret-file: %w", err)
		}
		gateways = append(gateways, push)
	}
	for _, file := range gateways {
		go file.Watch(ctx, slog.Default())
	}
	pool, keys, err := f.open(ctx, "keys command")
	if err != nil {
		return o, err
	}
	o.pool, o.trail, o.files = pool, audittrail.Under(keys.Audit), append(keys.Files(), gateways...)
	return o, nil
}

type showKeysCommand struct{ keyFilesFlags }

func (c showKeysCommand) Run(ctx context.Context) error {
	o, err := c.openAll(ctx)
	if err != nil {
		return err
	}
	defer o.pool.Close()
	table, notes := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0), ""
	_, _ = fmt.Fprintln(table, "NAME\tKEY\tSTATE\tSINCE\tLAST USED\tLOADED BY")
	for _, file := range o.files {
		records, err := rotation.Records(ctx, o.pool, file.Name)
		if err != nil {
			return err
		}
		holders, err := file.Holders(ctx, o.pool)
		if err != nil {
			return err
		}
		behind := rotation.Behind(holders)
		for _, key := range file.Ring().Keys {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%d of %d\n", file.Name, key.ID, key.State,
				orDash(records[key.ID].Since), orDash(records[key.ID].LastUsedAt), len(holders)-len(behind), len(holders))
		}
		if len(behind) > 0 {
			notes += fmt.Sprintf("These have not loaded what %s holds now: %s.\n", file.Path, strings.Join(behind, ", "))
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Print(notes)
	return nil
}

func orDash(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.UTC().Format(time.RFC3339)
}

// stepFlags is for the three steps of a rotation.
type stepFlags struct {
	keyFilesFlags
	Name  string        `arg:"" help:"token, seal, audit, push, or route/ and a route's name."`
	Wait  time.Duration `default:"1m" env:"-" help:"How long to wait for the services to load the step before."`
	Force bool          `env:"-" help:"Take the step even if it loses something, as when a key has leaked."`
}

// take runs a step, and says on standard error what came of it.
func (f stepFlags) take(ctx context.Context, step func(rotation.Rotation) (keyfile.Ring, error)) error {
	o, err := f.openAll(ctx)
	if err != nil {
		return err
	}
	defer o.pool.Close()
	var names []string
	for _, file := range o.files {
		names = append(names, file.Name)
	}
	at := slices.Index(names, f.Name)
	if at < 0 {
		return fmt.Errorf("%q is none of the keys, which are %s; a gateway's needs --network-file or --push-secret-file", f.Name, strings.Join(names, ", "))
	}
	for _, other := range o.files {
		if other.Name != f.Name && filepath.Clean(other.Path) == filepath.Clean(o.files[at].Path) && !f.Force {
			return fmt.Errorf("%s has the same file as %s, whose gateway this step would not check: give each a file of its own, or use --force", f.Name, other.Name)
		}
	}
	// A step is audited, and a record under another ledger's key would never verify.
	if err := o.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		return (&audittrail.KeyCheck{Trail: o.trail}).Admit(ctx, conn.Conn())
	}); err != nil {
		return err
	}
	ring, err := step(rotation.Rotation{
		Register: rotation.Register{Pool: o.pool, Trail: o.trail}, File: o.files[at], Network: o.network, Wait: f.Wait, Force: f.Force, Out: os.Stderr,
	})
	if err != nil {
		return err
	}
	for _, key := range ring.Keys {
		fmt.Fprintf(os.Stderr, "%s %s %s\n", f.Name, key.ID, key.State)
	}
	fmt.Fprintf(os.Stderr, "Now give the services %s.\n", strings.Join(keyring.Paths(o.files[at]), " and "))
	return nil
}

type addKeyCommand struct {
	stepFlags
	From string `type:"path" env:"-" placeholder:"FILE" help:"A file with the new key. Without it, one is made, and a gateway's is printed."`
}

func (c addKeyCommand) Run(ctx context.Context) error {
	return c.take(ctx, func(r rotation.Rotation) (keyfile.Ring, error) {
		key := keyring.NewKey(c.Name)
		if c.From != "" {
			given, err := keyfile.Open(c.Name, c.From, r.File.Format)
			if err != nil {
				return keyfile.Ring{}, fmt.Errorf("--from: %w", err)
			}
			if len(given.Ring().Keys) > 1 {
				return keyfile.Ring{}, errors.New("--from must have one key, and no more")
			}
			key = given.Ring().Active()
		}
		ring, err := r.Add(ctx, key)
		if err == nil && c.From == "" && keyring.IsGateways(c.Name) {
			fmt.Printf("%s\n", key.Secret)
		}
		return ring, err
	})
}

type activateKeyCommand struct {
	stepFlags
	Key string `env:"-" placeholder:"ID" help:"A previous key to go back to, instead of the added one."`
}

func (c activateKeyCommand) Run(ctx context.Context) error {
	return c.take(ctx, func(r rotation.Rotation) (keyfile.Ring, error) { return r.Activate(ctx, c.Key) })
}

type retireKeyCommand struct {
	stepFlags
	Key string `env:"-" placeholder:"ID" help:"Only this key, which may be one that was added and never used."`
}

func (c retireKeyCommand) Run(ctx context.Context) error {
	return c.take(ctx, func(r rotation.Rotation) (keyfile.Ring, error) { return r.Retire(ctx, c.Key) })
}
