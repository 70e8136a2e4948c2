package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// diskSize is only a limit, since the file of a disk is sparse.
const diskSize = 16 << 30

func (s *Site) diskFile() string { return filepath.Join(s.cluster.Dir, s.Name+".disk") }

func (c *Cluster) makeDisk(ctx context.Context, s *Site) error {
	if err := errors.Join(
		os.MkdirAll(s.dataDir(), 0o755), os.Chown(s.Dir(), nobody, nobody), //nolint:gosec // PostgreSQL is another user
		os.WriteFile(s.diskFile(), nil, 0o600), os.Truncate(s.diskFile(), diskSize),
	); err != nil {
		return err
	}
	if err := run(ctx, "mkfs.ext4", "-q", "-E", fmt.Sprintf("lazy_journal_init=1,root_owner=%d:%[1]d", nobody), s.diskFile()); err != nil {
		return err
	}
	return s.mountDisk(ctx)
}

func (s *Site) mountDisk(ctx context.Context) error {
	return run(ctx, "mount", "-o", "loop,noinit_itable", s.diskFile(), s.dataDir())
}

// CutPower stops some sites at once. They fall silent, with no goodbye on any connection, and their disks
// lose whatever was not synced. Mend brings them back.
func CutPower(ctx context.Context, sites ...*Site) error {
	if err := each(sites, func(s *Site) error { return errors.Join(s.Isolate(ctx), s.dropPacketsTo(ctx, s.inSubnet(routerAt))) }); err != nil {
		return err
	}
	return each(sites, func(s *Site) error {
		// This file shows that the cut is a real one. It has little time in which something else could sync it.
		unsynced := filepath.Join(s.dataDir(), "unsynced")
		written := make([]byte, 4096)
		if err := errors.Join(os.WriteFile(unsynced, written, 0o600), dropUnsynced(s.dataDir())); err != nil {
			return fmt.Errorf("cut the power of %s: %w", s.Name, err)
		}
		s.kill()
		if err := eventually(ctx, func(ctx context.Context) error { return run(ctx, "umount", s.dataDir()) }); err != nil {
			return err
		}
		if err := s.mountDisk(ctx); err != nil {
			return err
		}
		if kept, _ := os.ReadFile(unsynced); len(kept) == len(written) {
			return fmt.Errorf("the disk of %s has kept a write that was not synced", s.Name)
		}
		return os.RemoveAll(unsynced)
	})
}
