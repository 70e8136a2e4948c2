package toolbox

import (
	"context"
	"errors"
	"path/filepath"
)

// ClusterPrograms are the paths of what a cluster runs. Postgres is a folder.
type ClusterPrograms struct {
	Postgres, Patroni, PgBackRest, Etcd, Redis, Java, KafkaClassPath string
}

// patroniVersion comes from PyPI. Debian 12's 3.0.2 can overwrite the leader's key in etcd when a cut is mended, and so promote an old primary again.
const patroniVersion = "4.1.6"

// systemPython is one that PostgreSQL's user can run, which the first on root's PATH may not be.
const systemPython = "/usr/bin/python3"

// Cluster returns the programs of a cluster. PostgreSQL comes from the same place as pgBackRest, which supports only the releases that it knows of.
func (t Toolbox) Cluster(ctx context.Context) (p ClusterPrograms, err error) {
	env := filepath.Join(t.Dir, "pgbackrest")
	if _, err := t.ensure(ctx, need{
		what: "pgBackRest, PostgreSQL and Python", env: env, apt: []string{"pgbackrest", "postgresql", "python3-venv", "iproute2", "e2fsprogs"},
		find: func() (_ string, found bool) {
			p.PgBackRest, _ = first("pgbackrest", env)()
			if servers := candidates("postgres", env, "/usr/lib/postgresql/*/bin/postgres", "/usr/pgsql-*/bin/postgres"); len(servers) > 0 {
				p.Postgres = filepath.Dir(servers[len(servers)-1])
			}
			return "", p.PgBackRest != "" && p.Postgres != "" && onPath("ip") && onPath("mkfs.ext4") && run(ctx, systemPython, "-c", "import ensurepip") == nil
		},
	}); err != nil {
		return p, err
	}
	p.Patroni, err = t.fromPyPI(ctx, systemPython, t.forPostgres("patroni-"+patroniVersion), "patroni", "patroni[etcd3,psycopg3]=="+patroniVersion)
	if err != nil {
		return p, err
	}
	var etcdErr, redisErr error
	p.Etcd, etcdErr = t.Etcd(ctx)
	p.Redis, redisErr = t.Redis(ctx)
	p.Java, p.KafkaClassPath, err = t.ApacheKafka(ctx)
	return p, errors.Join(etcdErr, redisErr, err)
}

// Etcd returns the path of etcd.
func (t Toolbox) Etcd(ctx context.Context) (string, error) {
	env := filepath.Join(t.Dir, "etcd")
	return t.ensure(ctx, need{what: "etcd", conda: []string{"etcd"}, apt: []string{"etcd-server"}, env: env, find: first("etcd", env)})
}
