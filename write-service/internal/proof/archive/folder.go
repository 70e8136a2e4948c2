package archive

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/proof/seal"
	"github.com/wonjang/wonjang/write-service/internal/store/periods"
)

const (
	manifestFormat = "wonjang-period-1"
	manifestName   = "manifest.jsonl"
	sealedName     = "sealed.jsonl.gz"
)

// Folder holds one period's files. docs/operate/periods.md describes them.
type Folder string

// FolderOf returns a period's folder in the folder of all archives.
func FolderOf(dir string, number int) Folder {
	return Folder(filepath.Join(dir, fmt.Sprintf("period-%05d", number)))
}

// Manifest is the signed list of a folder's files.
type Manifest struct {
	Format          string    `json:"format"`
	Period          int       `json:"period"`
	WrittenAt       time.Time `json:"written_at"`
	FirstCheckpoint int64     `json:"first_checkpoint"`
	LastCheckpoint  seal.Link `json:"last_checkpoint"`
	Files           []File    `json:"files"`

	hash []byte // of its statement, which the database keeps
}

// File is a table's rows.
type File struct {
	periods.Table `json:",inline"`
	Rows          int64  `json:"rows"`
	SHA256        string `json:"sha256"` // of the rows, before they were gzipped
}

func (f File) name() string { return f.Name + ".tsv.gz" }

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// create returns once the file is on disk.
func (f Folder) create(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	if filepath.Ext(name) == ".gz" {
		zipped, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // only a bad level fails
		err = errors.Join(write(zipped), zipped.Close())
	} else {
		err = write(buffered)
	}
	return errors.Join(err, buffered.Flush(), file.Sync(), file.Close())
}

// moveTo renames the folder, and returns once that and the names of its files are on disk.
func (f Folder) moveTo(final Folder) error {
	if err := os.Rename(string(f), string(final)); err != nil {
		return err
	}
	for _, path := range []string{string(final), filepath.Dir(string(final))} {
		dir, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(dir.Sync(), dir.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Check reads every file, and fails at the first that the keys did not sign. The
// period must follow on from any that contents already holds, and is added to them.
func (f Folder) Check(ctx context.Context, keys keyfile.Ring, contents *seal.ArchiveContents) (Manifest, error) {
	m, err := f.readManifest(keys)
	if err != nil {
		return m, err
	}
	sealed, err := os.Open(f.path(sealedName))
	if err != nil {
		return m, err
	}
	defer sealed.Close()
	first := contents.Last.Number + 1
	if err := contents.Check(ctx, keys, sealed); err != nil {
		return m, fmt.Errorf("%s: %w", f.path(sealedName), err)
	}
	if max(first, contents.First.Number) != m.FirstCheckpoint || contents.Last.Link() != m.LastCheckpoint {
		return m, fmt.Errorf("%s does not have the checkpoints of period %d", f.path(sealedName), m.Period)
	}
	for _, file := range m.Files {
		if err := errors.Join(ctx.Err(), f.read(file, func(io.Reader) error { return nil })); err != nil {
			return m, err
		}
	}
	return m, nil
}

func (f Folder) readManifest(keys keyfile.Ring) (m Manifest, err error) {
	file, err := os.Open(f.path(manifestName))
	if errors.Is(err, os.ErrNotExist) {
		return m, fmt.Errorf("there is no %s: the folder of archives has a folder for each period, such as period-00000, and that has the files", f.path(manifestName))
	}
	if err != nil {
		return m, err
	}
	defer file.Close()
	signed, err := seal.NewReader(file).Signed()
	if errors.Is(err, io.EOF) {
		err = errors.New("is cut short")
	}
	if err == nil {
		_, err = signed.Open(keys, &m)
	}
	if err == nil && m.Format != manifestFormat {
		err = errors.New("is not in the format " + manifestFormat)
	}
	if err != nil {
		return m, fmt.Errorf("%s %w", f.path(manifestName), err)
	}
	hash := sha256.Sum256([]byte(signed.Statement))
	m.hash = hash[:]
	return m, nil
}

// read hands a file's rows to use, and then fails if they were not those that the manifest names.
func (f Folder) read(file File, use func(io.Reader) error) error {
	stored, err := os.Open(f.path(file.name()))
	if err != nil {
		return err
	}
	defer stored.Close()
	hash := sha256.New()
	rows, err := gzip.NewReader(stored)
	if err == nil {
		err = use(io.TeeReader(rows, hash))
	}
	if err == nil {
		_, err = io.Copy(hash, rows) //nolint:gosec // nothing is kept of it
	}
	if err == nil && hex.EncodeToString(hash.Sum(nil)) != file.SHA256 {
		err = errors.New("its rows are not those that the manifest names")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is cut short")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.path(file.name()), err)
	}
	return nil
}
