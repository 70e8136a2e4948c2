package seal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"
)

const (
	copiesInSubfolder = 10_000
	extension         = ".jsonl"
	maxFileSize       = 64 << 10
)

// Folder keeps a copy of each checkpoint where the database's superuser cannot
// reach it. A chain alone does not show that its end has been cut off.
// A copy starts as a file of its own, and later joins a pack.
type Folder string

// Path returns where a checkpoint's copy is while it has a file of its own.
func (f Folder) Path(number int64) string {
	return filepath.Join(string(f), fmt.Sprintf("%06d", number/copiesInSubfolder), fmt.Sprintf("%010d%s", number, extension))
}

// Read returns a copy, unchecked. A file that is cut short gives one with no signature.
func (f Folder) Read(number int64) (s Signed, found bool, err error) {
	// A pack is written before its copies' own files go, so in this order no copy is missed.
	if s, found, err = f.readOwnFile(number); found || err != nil {
		return s, found, err
	}
	packed, err := f.readPack(number)
	s, found = packed.find(number)
	return s, found, err
}

func (f Folder) readOwnFile(number int64) (s Signed, found bool, err error) {
	file, err := os.Open(f.Path(number))
	if errors.Is(err, fs.ErrNotExist) {
		return s, false, nil
	}
	if err != nil {
		return s, false, err
	}
	defer file.Close()
	if s, err = NewReader(io.LimitReader(file, maxFileSize)).Signed(); errors.Is(err, io.EOF) {
		err = nil
	}
	return s, true, err
}

// After returns the first number after another that has a copy, or zero.
func (f Folder) After(after int64) (int64, error) {
	if _, found, _ := f.Read(after + 1); found {
		return after + 1, nil
	}
	subfolders, err := os.ReadDir(string(f))
	if err != nil {
		return 0, err
	}
	for _, subfolder := range subfolders { // in order of name, and so of number
		if n, err := strconv.ParseInt(subfolder.Name(), 10, 64); err != nil || n < after/copiesInSubfolder {
			continue
		}
		if first, err := f.firstIn(filepath.Join(string(f), subfolder.Name()), after); first > 0 || err != nil {
			return first, err
		}
	}
	return 0, nil
}

// firstIn is After for one subfolder.
func (f Folder) firstIn(subfolder string, after int64) (first int64, err error) {
	files, err := os.ReadDir(subfolder)
	if err != nil {
		return 0, err
	}
	for _, file := range files {
		start, _, _ := strings.Cut(strings.TrimSuffix(file.Name(), extension), "-")
		n, _ := strconv.ParseInt(start, 10, 64)
		switch path := filepath.Join(subfolder, file.Name()); {
		case n+copiesInPack-1 <= after:
		case n > after && path == f.Path(n) && (first == 0 || n < first):
			return n, nil
		case first == 0 && path == f.packPath(n):
			packed, err := f.readPack(n)
			if err != nil {
				return 0, err
			}
			first = packed.firstFrom(max(n, after+1))
		}
	}
	return first, nil
}

// add writes a copy, whole or not at all.
func (f Folder) add(c Checkpoint) error { return write(f.Path(c.Number), c.Signed.Lines()) }

func write(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return renameio.WriteFile(path, text, 0o440, renameio.WithTempDir(filepath.Dir(path)))
}
