//go:build long

package deploy_test

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/internal/part"
	"github.com/wonjang/wonjang/deploy/testbed"
)

const nobody = 65534

// managedServer is PostgreSQL as a cloud gives it: its administrator is no superuser, and nobody may ask where its log is.
type managedServer struct {
	*part.Part
	t             *testing.T
	programs, dir string
}

func newManagedServer(t *testing.T, programs string) *managedServer {
	t.Helper()
	s := &managedServer{t: t, programs: programs, dir: openFolder(t, nobody)}
	s.Part = &part.Part{Name: "postgres", Address: testbed.FreeAddress(t), LogPath: filepath.Join(t.TempDir(), "postgres.log"), StopSignal: syscall.SIGINT}
	s.Command = func() *exec.Cmd {
		host, port, _ := net.SplitHostPort(s.Address)
		return s.command("postgres", "-D", "data", "-h", host, "-p", port, "-k", "")
	}
	s.Ready = func(ctx context.Context) error { return s.try(ctx, "postgres", "SELECT") }
	s.initdb("data")
	t.Cleanup(s.Stop)
	require.NoError(t, s.Start(t.Context()))
	s.exec("postgres", `CREATE ROLE admin LOGIN CREATEROLE CREATEDB; ALTER DATABASE template0 ALLOW_CONNECTIONS true`)
	s.exec("template0", `REVOKE EXECUTE ON FUNCTION pg_walfile_name, pg_current_wal_lsn FROM PUBLIC`)
	s.exec("postgres", `ALTER DATABASE template0 ALLOW_CONNECTIONS false`)
	return s
}

func (s *managedServer) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), filepath.Join(s.programs, program), args...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "TZ=UTC"}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

func (s *managedServer) initdb(folder string) {
	outputOf(s.t, s.command("initdb", "--pgdata", folder, "--username", "cloud", "--auth", "trust", "--encoding", "UTF8", "--data-checksums", "--no-sync"))
}

func (s *managedServer) url(user, database string) string {
	return "postgres://" + user + "@" + s.Address + "/" + database
}

// try runs SQL as the cloud itself.
func (s *managedServer) try(ctx context.Context, database, sql string) error {
	conn, err := pgx.Connect(ctx, s.url("cloud", database))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}

func (s *managedServer) exec(database, sql string) {
	s.t.Helper()
	require.NoError(s.t, s.try(s.t.Context(), database, sql))
}

// setUp pastes the manual's steps for the database into a shell, and starts the services.
func (s *managedServer) setUp() installation {
	t := s.t
	_, section, _ := strings.Cut(manual(t)["docs/operate/deploying.md"], "\n## Set up\n")
	steps := strings.NewReplacer("```sh", "", "```", "").Replace(strings.Join(codeBlock.FindAllString(section, 2), "\n"))
	shell := exec.CommandContext(t.Context(), "bash", "-euc", steps+`write-service migrate --owner-database-url "$owner"; echo "$writer $reader"`)
	shell.Env = []string{"PATH=" + testbed.Programs(t) + ":" + s.programs + ":" + os.Getenv("PATH"), "pg=" + s.Address, "admin=" + s.url("admin", "postgres")}
	words := strings.Fields(string(outputOf(t, shell)))
	database := testbed.Database{WriterURL: words[len(words)-2], ReaderURL: words[len(words)-1]}

	writer := must(pgx.Connect(t.Context(), database.WriterURL))(t)
	defer writer.Close(t.Context())
	_, err := writer.Exec(t.Context(), `SELECT pg_walfile_name('0/1')`)
	require.ErrorContains(t, err, "permission denied")
	return install(t, inFolder(testbed.Programs(t)), t.TempDir(), database)
}

func TestLongTheManualSetsUpAManagedServer(t *testing.T) {
	newManagedServer(t, must(tools().Postgres(t.Context()))(t)).setUp().requireWorks(t)
}
