package toolbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

// rootsTools is where root installs PostgreSQL when the toolbox lies somewhere,
// like /root, that PostgreSQL's unprivileged user cannot enter.
const rootsTools = "/var/cache/wonjang"

// Postgres returns the folder of PostgreSQL's programs, version 15 or later.
func (t Toolbox) Postgres(ctx context.Context) (string, error) {
	wanted := need{what: "PostgreSQL 15 or later", conda: []string{"postgresql>=15"}, apt: []string{"postgresql"}}
	return t.postgres(ctx, "postgresql", wanted, func(major int) bool { return major >= 15 })
}

// PostgresRelease returns the folder of one major release's programs.
func (t Toolbox) PostgresRelease(ctx context.Context, release int) (string, error) {
	name := fmt.Sprint("postgresql-", release)
	wanted := need{what: fmt.Sprint("PostgreSQL ", release), conda: []string{fmt.Sprint("postgresql=", release)}, apt: []string{name}}
	return t.postgres(ctx, name, wanted, func(major int) bool { return major == release })
}

func (t Toolbox) postgres(ctx context.Context, folder string, wanted need, suits func(major int) bool) (string, error) {
	if err := t.create(); err != nil {
		return "", err
	}
	wanted.env = t.forPostgres(folder)
	wanted.find = func() (string, bool) {
		for _, postgres := range candidates("postgres", wanted.env, "/usr/lib/postgresql/*/bin/postgres", "/usr/pgsql-*/bin/postgres") {
			if usableByPostgres(postgres) && suits(majorVersion(ctx, postgres)) {
				return filepath.Dir(postgres), true
			}
		}
		return "", false
	}
	return t.ensure(ctx, wanted)
}

// forPostgres returns where to install something that PostgreSQL's user has to run.
func (t Toolbox) forPostgres(folder string) string {
	if target, _ := filepath.EvalSymlinks(t.Dir); !usableByPostgres(t.Dir) || !usableByPostgres(target) {
		return filepath.Join(rootsTools, folder)
	}
	return filepath.Join(t.Dir, folder)
}

// usableByPostgres reports whether the user that PostgreSQL runs as can reach a path.
func usableByPostgres(path string) bool {
	for ; os.Geteuid() == 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.Mode()&0o001 == 0 {
			return false
		}
	}
	return true
}

// Redis returns the path of redis-server.
func (t Toolbox) Redis(ctx context.Context) (string, error) {
	env := filepath.Join(t.Dir, "redis")
	return t.ensure(ctx, need{
		what: "Redis", conda: []string{"redis-server"}, apt: []string{"redis-server"}, env: env,
		find: func() (string, bool) {
			// Debian's redis-server is a link, and the program behaves as whatever it is called by.
			for _, redis := range []string{filepath.Join(env, "bin", "redis-server"), "redis-server"} {
				if path, err := exec.LookPath(redis); err == nil {
					return path, true
				}
			}
			return "", false
		},
	})
}

var firstNumber = regexp.MustCompile(`\d+`)

func majorVersion(ctx context.Context, program string) int {
	output, _ := exec.CommandContext(ctx, program, "--version").Output()
	major, _ := strconv.Atoi(firstNumber.FindString(string(output)))
	return major
}
