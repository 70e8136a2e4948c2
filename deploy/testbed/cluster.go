package testbed

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/wonjang/wonjang/deploy/internal/server"
)

// emptyCluster is PostgreSQL's files as initdb leaves them. They are kept between
// runs, since copying them takes a tenth of the time and every bank needs its own.
var emptyCluster = sync.OnceValues(func() (string, error) {
	ctx := context.Background()
	programs, err := tools().Postgres(ctx)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(Root(), ".build", fmt.Sprintf("postgres-%d-%x", os.Geteuid(), crc32.ChecksumIEEE([]byte(programs))))
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil { //nolint:gosec // a test runs programs from it as another user
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	_, err = server.NewPostgres(ctx, tools(), dir, "")
	return dir, err
})

// copyEmptyCluster makes the folder "postgres" in another.
func copyEmptyCluster(ctx context.Context, into string) error {
	empty, err := emptyCluster()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(into, 0o700); err != nil {
		return err
	}
	// os.CopyFS would keep neither the owner nor the modes, and PostgreSQL checks both.
	if output, err := exec.CommandContext(ctx, "cp", "-Rp", empty, filepath.Join(into, "postgres")).CombinedOutput(); err != nil {
		return fmt.Errorf("copy %s: %w\n%s", empty, err, output)
	}
	return nil
}
