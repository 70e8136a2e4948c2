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
	filesInSubfolder = 10_000
	extension        = ".jsonl"
	maxFileSize      = 64 << 10
)

// Folder keeps a copy of each checkpoint where the database's superuser cannot
// reach it. A chain alone does not show that its end has been cut off.
type Folder string

// Path returns where a checkpoint's copy belongs.
func (f Folder) Path(number int64) string {
	return filepath.Join(string(f), fmt.Sprintf("%06d", number/filesInSubfolder), fmt.Sprintf("%010d%s", number, extension))
}

// Read returns a copy, unchecked. A file that is cut short gives one with no signature.
func (f Folder) Read(number int64) (s Signed, found bool, err error) {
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
	if _, err := os.Stat(f.Path(after + 1)); err == nil {
		return after + 1, nil
	}
	subfolders, err := os.ReadDir(string(f))
	if err != nil {
		return 0, err
	}
	for _, subfolder := range subfolders { // in order of name, and so of number
		if n, err := strconv.ParseInt(subfolder.Name(), 10, 64); err != nil || n < after/filesInSubfolder {
			continue
		}
		dir := filepath.Join(string(f), subfolder.Name())
		files, err := os.ReadDir(dir)
		if err != nil {
			return 0, err
		}
		for _, file := range files {
			n, _ := strconv.ParseInt(strings.TrimSuffix(file.Name(), extension), 10, 64)
			if n > after && f.Path(n) == filepath.Join(dir, file.Name()) {
				return n, nil
			}
		}
	}
	return 0, nil
}

// add writes a copy, whole or not at all.
func (f Folder) add(c Checkpoint) error {
	path := f.Path(c.Number)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return renameio.WriteFile(path, c.Signed.Lines(), 0o440, renameio.WithTempDir(filepath.Dir(path)))
}
