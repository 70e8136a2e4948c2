package cluster

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// repository is pgBackRest's. It stands for storage outside the sites, which each can reach.
const repository = root + "/backups"

// restore is what Patroni's settings need in order to start a new cluster from a backup.
type restore struct{ Target string }

func (c *Cluster) makeRepository(ctx context.Context) error {
	kept := filepath.Join(c.Dir, "backups")
	if err := errors.Join(os.MkdirAll(kept, 0o700), os.Chown(kept, nobody, nobody), os.MkdirAll(repository, 0o755)); err != nil { //nolint:gosec // PostgreSQL is another user
		return err
	}
	return run(ctx, "mount", "--bind", kept, repository)
}

func (c *Cluster) pgBackRest(ctx context.Context, args ...string) error {
	s, err := c.Primary(ctx)
	if err != nil {
		return err
	}
	return runCommand(s.command(ctx, asNobody(append([]string{c.programs.PgBackRest, "--config=" + filepath.Join(s.Dir(), "pgbackrest.conf"), "--stanza=wonjang"}, args...)...)...))
}

// BackUp takes a full backup of the primary. From the first, its log is archived too.
func (c *Cluster) BackUp(ctx context.Context) error {
	if err := c.pgBackRest(ctx, "stanza-create"); err != nil {
		return err
	}
	return c.pgBackRest(ctx, "--type=full", "backup")
}

// LoseLedger has the primary archive its log so far, and then destroys all three servers with their data.
func (c *Cluster) LoseLedger(ctx context.Context) error {
	if err := c.pgBackRest(ctx, "check"); err != nil {
		return err
	}
	return each(c.Sites(), func(s *Site) error {
		s.Patroni.Kill()
		return os.RemoveAll(filepath.Join(s.dataDir(), "postgres"))
	})
}

// RestoreTo has Patroni start a new cluster in the east, from the backup and its log up to a time.
// It returns when that server has become the primary, and the others have begun to copy it.
func (c *Cluster) RestoreTo(ctx context.Context, target time.Time) error {
	c.restore = &restore{Target: target.UTC().Format("2006-01-02 15:04:05.000000+00")}
	return each(c.Sites(), func(s *Site) error {
		if _, err := s.configure("patroni.yaml"); err != nil {
			return err
		}
		if s != c.East {
			if err := c.awaitPrimary(ctx); err != nil {
				return err
			}
		}
		return s.Patroni.Start(ctx)
	})
}
