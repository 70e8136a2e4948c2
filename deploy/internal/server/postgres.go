// Package server describes how the sandbox runs PostgreSQL, Redis and Kafka.
// Each listens on loopback, and keeps its data in a folder of its own.
package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/internal/toolbox"
)

// The users of a sandbox's PostgreSQL.
const (
	Owner  = "owner"
	Writer = "write_service"
	Reader = "read_service"
)

// nobody is who PostgreSQL runs as when the sandbox is root, which it refuses.
const nobody = 65534

var usualSettings = []string{
	"shared_buffers=512MB", "max_wal_size=4GB", "max_connections=300",
	"log_error_verbosity=terse", // an error's detail quotes the row
}

// Postgres is a PostgreSQL server.
type Postgres struct {
	*part.Part
	Programs string // the folder of postgres, pgbench and the rest

	dir    *os.File
	secret string
	// urlSettings follow sslmode in its URLs.
	urlSettings string
}

// PrimaryAmong describes servers that something else runs. Its URLs lead to whichever is the primary, and it cannot be started or stopped.
func PrimaryAmong(addresses []string, ownerPassword string) *Postgres {
	return &Postgres{
		Part:   &part.Part{Name: "postgres", Address: strings.Join(addresses, ",")},
		secret: ownerPassword, urlSettings: "&target_session_attrs=primary&connect_timeout=1",
	}
}

// NewPostgres creates the server's files if they are missing. It does not start it.
func NewPostgres(ctx context.Context, tools toolbox.Toolbox, dir, logPath string, settings ...string) (*Postgres, error) {
	programs, err := tools.Postgres(ctx)
	if err != nil {
		return nil, err
	}
	p := &Postgres{Programs: programs}
	if err := p.prepare(ctx, dir); err != nil {
		return nil, fmt.Errorf("prepare PostgreSQL in %s: %w", dir, err)
	}
	return p, p.describe(ctx, "postgres", dir, logPath, settings)
}

func (p *Postgres) describe(ctx context.Context, name, dir, logPath string, settings []string) error {
	address, err := part.FreeAddress(ctx)
	if err != nil {
		return err
	}
	host, port, _ := net.SplitHostPort(address)
	p.Part = &part.Part{
		Name: name, Address: address, LogPath: logPath,
		StopSignal: syscall.SIGINT, // its "fast" shutdown; SIGTERM would wait for every client
		Command: func() *exec.Cmd {
			removeStaleLock(filepath.Join(dir, "data", "postmaster.pid"))
			args := []string{"-D", p.path("data"), "-h", host, "-p", port, "-k", ""}
			for _, setting := range slices.Concat(usualSettings, settings) {
				args = append(args, "-c", setting)
			}
			return p.command(context.WithoutCancel(ctx), "postgres", args...)
		},
		Ready: func(ctx context.Context) error { return p.Exec(ctx, "postgres", "SELECT") },
	}
	return nil
}

func (p *Postgres) prepare(ctx context.Context, dir string) (err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if p.dir, err = os.Open(dir); err != nil {
		return err
	}
	passwordFile, data, unfinished := filepath.Join(dir, "password"), filepath.Join(dir, "data"), filepath.Join(dir, "unfinished")
	if _, err := os.Stat(data); err == nil {
		secret, err := os.ReadFile(passwordFile)
		p.secret = string(secret)
		return err
	}

	p.secret = rand.Text()
	err = errors.Join(os.RemoveAll(unfinished), os.WriteFile(passwordFile, []byte(p.secret), 0o600), giveToPostgres(dir), giveToPostgres(passwordFile))
	if err != nil {
		return err
	}
	if output, err := p.command(ctx, "initdb", "--pgdata", p.path("unfinished"), "--username", Owner, "--pwfile", p.path("password"),
		"--auth", "scram-sha-256", "--encoding", "UTF8", "--locale", "C", "--no-sync").CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	return os.Rename(unfinished, data) // so that an interrupted first start is not mistaken for a database
}

func giveToPostgres(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

// removeStaleLock clears the way after a kill. PostgreSQL takes any process with
// the recorded id for itself, be it a zombie or, in a new container, a stranger.
func removeStaleLock(path string) {
	text, _ := os.ReadFile(path)
	var pid int32
	if _, err := fmt.Sscan(string(text), &pid); err != nil || pid <= 0 {
		return
	}
	holder := &process.Process{Pid: pid}
	name, nameErr := holder.Name()
	status, statusErr := holder.Status()
	if nameErr == nil && statusErr == nil && (name != "postgres" || slices.Contains(status, process.Zombie)) {
		_ = os.Remove(path)
	}
}

// path names a file in the server's folder, as PostgreSQL can reach it. When it
// runs as nobody that is through an inherited descriptor, because the folders
// above may be root's alone.
func (p *Postgres) path(name string) string {
	if os.Geteuid() == 0 {
		return "/proc/self/fd/3/" + name
	}
	return filepath.Join(p.dir.Name(), name)
}

func (p *Postgres) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(p.Programs, program), args...)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "TZ=UTC"} // and none of the user's PG settings
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		cmd.ExtraFiles = []*os.File{p.dir}
	}
	return cmd
}

func (p *Postgres) password(user string) string {
	if user == Owner {
		return p.secret
	}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(p.secret+user)))
}

// URL returns a user's connection string for a database.
func (p *Postgres) URL(user, database string) string {
	return fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable%s", user, p.password(user), p.Address, database, p.urlSettings)
}

// Exec runs SQL as the owner.
func (p *Postgres) Exec(ctx context.Context, database, sql string) error {
	conn, err := pgx.Connect(ctx, p.URL(Owner, database))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}

// EnsureDatabase creates a database unless it exists.
func (p *Postgres) EnsureDatabase(ctx context.Context, name string) error {
	if p.Exec(ctx, name, "SELECT") == nil {
		return nil
	}
	return p.Exec(ctx, "postgres", "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
}

// EnsureUsers creates the services' users unless they exist. The migrations,
// which create their roles, come first.
func (p *Postgres) EnsureUsers(ctx context.Context) error {
	const create = `DO $$ BEGIN CREATE ROLE %s LOGIN PASSWORD '%s' IN ROLE %s; EXCEPTION WHEN duplicate_object THEN NULL; END $$;`
	return p.Exec(ctx, "postgres",
		fmt.Sprintf(create, Writer, p.password(Writer), "wonjang_writer")+fmt.Sprintf(create, Reader, p.password(Reader), "wonjang_reader"))
}
