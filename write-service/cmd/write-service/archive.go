package main

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/platform/keyring"
	"github.com/wonjang/wonjang/write-service/internal/proof/archive"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
)

type exportCommand struct {
	keyFlags
	Out   string `required:"" type:"path" placeholder:"FILE" help:"The archive to create. It is gzipped if its name ends in .gz."`
	First int64  `placeholder:"N" help:"The first checkpoint to export; by default the oldest whose rows the database has."`
	Last  int64  `placeholder:"N" help:"The last one; by default the newest."`
}

func (c exportCommand) Run(ctx context.Context) error {
	if c.First < 0 || c.Last != 0 && c.Last < c.First {
		return errors.New("--first must be 1 or more, and --last no less than --first")
	}
	if _, err := os.Lstat(c.Out); err == nil {
		return fmt.Errorf("--out: %s exists, and an archive is never overwritten", c.Out)
	}
	pool, keys, err := c.open(ctx, "export")
	if err != nil {
		return err
	}
	defer pool.Close()

	var contents seal.ArchiveContents
	if err := writeAtomically(c.Out, func(out io.Writer) (err error) {
		contents, err = seal.Export(ctx, pool, keys.Seal, c.First, c.Last, out)
		return err
	}); err != nil {
		return err
	}
	fmt.Printf("Exported %s.\n", contents)
	return nil
}

// writeAtomically leaves either a finished file or none.
func writeAtomically(path string, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	defer file.Cleanup() //nolint:errcheck // it only removes an unfinished file

	buffered := bufio.NewWriterSize(file, 1<<16)
	if strings.HasSuffix(path, ".gz") {
		zipped, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // only a bad level fails
		err = errors.Join(write(zipped), zipped.Close())
	} else {
		err = write(buffered)
	}
	if err == nil {
		err = buffered.Flush()
	}
	if err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

type checkArchiveCommand struct {
	PublicKey string   `required:"" type:"path" placeholder:"FILE" help:"The path of seal-public.pem."`
	Archives  []string `arg:"" type:"path" help:"Archives, or the folders of periods, oldest first. Each must follow on from the one before."`
}

func (c checkArchiveCommand) Run(ctx context.Context) error {
	keys, err := keyfile.Open(keyring.Seal, c.PublicKey, keyfile.PublicPEM)
	if err != nil {
		return fmt.Errorf("--public-key: %w", err)
	}
	var contents seal.ArchiveContents
	for _, path := range c.Archives {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if _, err := archive.Folder(path).Check(ctx, keys.Ring(), &contents); err != nil {
				return err
			}
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(contents.Check(ctx, keys.Ring(), file), file.Close()); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	fmt.Printf("OK: %s.\n", contents)
	return nil
}
