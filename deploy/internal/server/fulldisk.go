package server

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
)

//go:embed shim/fulldisk.c
var fullDiskShim string

// AllowFullDisk builds a library that can make the server's disk seem full, and has the
// server load it from its next start. Where that cannot be, the error is errors.ErrUnsupported.
func (p *Postgres) AllowFullDisk(ctx context.Context) error {
	return p.preload(ctx, "fulldisk.so", fullDiskShim)
}

// FillDisk keeps the server's tables from growing, until free is called.
func (p *Postgres) FillDisk() (free func() error, err error) { return p.fill("full-tables") }

// FillWALDisk keeps the server from writing WAL, at which it panics, until free is called.
func (p *Postgres) FillWALDisk() (free func() error, err error) { return p.fill("full-wal") }

func (p *Postgres) fill(sign string) (free func() error, err error) {
	path := filepath.Join(p.dir.Name(), sign)
	return func() error { return os.Remove(path) }, os.WriteFile(path, nil, 0o600)
}
