package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/deploy/internal/server"
)

const etcdPort, etcdPeerPort, patroniPort, postgresPort = 2379, 2380, 8008, 5432

func (c *Cluster) describeEtcd(ctx context.Context, s *Site) error {
	var peers []string
	for _, peer := range c.Sites() {
		peers = append(peers, peer.Name+"=http://"+peer.Address(etcdPeerPort))
	}
	forClients, forPeers := "http://"+s.Address(etcdPort), "http://"+s.Address(etcdPeerPort)
	s.Etcd = s.describe(ctx, "etcd", etcdPort, c.programs.Etcd, "--name", s.Name, "--data-dir", filepath.Join(s.dataDir(), "etcd"),
		"--listen-client-urls", forClients, "--advertise-client-urls", forClients, "--listen-peer-urls", forPeers, "--initial-advertise-peer-urls", forPeers,
		"--initial-cluster", strings.Join(peers, ","),
		"--pre-vote") // or a member that is cut off from the leader would keep calling elections
	return nil
}

// describePostgres gives Patroni a process namespace, so that killing it kills its PostgreSQL too, as the loss of a machine would.
func (c *Cluster) describePostgres(ctx context.Context, s *Site) error {
	path, err := s.configure("patroni.yaml")
	_, backupErr := s.configure("pgbackrest.conf")
	s.Patroni = s.describe(ctx, "patroni", patroniPort, append(
		[]string{"unshare", "--pid", "--ipc", "--fork", "--kill-child", "--mount-proc", "--propagation", "slave"}, asNobody(c.programs.Patroni, path)...)...)
	return errors.Join(err, backupErr)
}

// Postgres returns the three servers as one, whose URLs lead to the primary.
func (c *Cluster) Postgres() *server.Postgres {
	return server.PrimaryAmong(c.addresses(postgresPort), c.OwnerPassword)
}

// OwnerURL leads to the site's own server, whether or not that is the primary.
func (s *Site) OwnerURL(database string) string {
	return fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable&connect_timeout=1", server.Owner, s.cluster.OwnerPassword, s.Address(postgresPort), database)
}

func (c *Cluster) askPrimary(ctx context.Context, sql string, into ...any) error {
	conn, err := pgx.Connect(ctx, c.Postgres().URL(server.Owner, "postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return conn.QueryRow(ctx, sql).Scan(into...)
}

// Primary returns the site of the ledger's writer.
func (c *Cluster) Primary(ctx context.Context) (*Site, error) {
	var name string
	if err := c.askPrimary(ctx, `SELECT current_setting('wonjang.server_name')`, &name); err != nil {
		return nil, err
	}
	return c.Named(name)
}

func (c *Cluster) awaitPrimary(ctx context.Context) error {
	return eventually(ctx, func(ctx context.Context) error {
		_, err := c.Primary(ctx)
		return err
	})
}

// checkPostgres asks Patroni too, which promotes only a standby that it has recorded as synchronous.
func (c *Cluster) checkPostgres(ctx context.Context) error {
	var standbys int
	if err := c.askPrimary(ctx, `SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'`, &standbys); err != nil {
		return err
	}
	members, err := c.Witness.askPatroni(ctx, http.MethodGet, "/cluster", "")
	if err == nil && (standbys != 2 || strings.Count(members, `"sync_standby"`) != 2) {
		return fmt.Errorf("PostgreSQL has %d synchronous standbys of 2, and Patroni says %s", standbys, members)
	}
	return err
}

// SwitchOver has Patroni move the primary to the other serving site.
func (c *Cluster) SwitchOver(ctx context.Context) error {
	from, err := c.Primary(ctx)
	if err == nil {
		_, err = from.askPatroni(ctx, http.MethodPost, "/switchover", fmt.Sprintf(`{"leader": %q, "candidate": %q}`, from.Name, c.Other(from).Name))
	}
	return err
}

func (s *Site) askPatroni(ctx context.Context, method, path, body string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+s.Address(patroniPort)+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	if err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("the Patroni of %s answers %s: %s", s.Name, reply.Status, text)
	}
	return string(text), err
}
