package simulator

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// journal is a file of records, one to a line, that only grows.
type journal struct {
	file *os.File

	mu      sync.Mutex
	waiting []byte
	next    *flush // will write what is waiting
	last    *flush // has the latest record

	writing sync.Mutex
	broken  error // after a failed write, memory is ahead of the file for good
}

// flush is one write and fsync, shared by all whose records it holds.
type flush struct {
	once sync.Once
	err  error
}

// openJournal replays a journal, or starts one.
func openJournal(path string, replay func(record)) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	// What a killed process wrote may not be on disk yet, nor may a new file's name.
	if err := errors.Join(readRecords(file, replay), file.Sync(), syncFolder(filepath.Dir(path))); err != nil {
		_ = file.Close()
		return nil, err
	}
	return &journal{file: file, next: &flush{}}, nil
}

func readRecords(file *os.File, replay func(record)) error {
	lines, size := bufio.NewReader(file), int64(0)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return file.Truncate(size) // a crash may leave half a line, of which nobody was told
		}
		var r record
		if err == nil {
			err = json.Unmarshal(line, &r)
		}
		if err != nil {
			return fmt.Errorf("%s, line %d: %w", file.Name(), number, err)
		}
		replay(r)
		size += int64(len(line))
	}
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// add queues a record. It is not safe until sync has returned.
func (j *journal) add(r record) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.waiting = append(append(j.waiting, line...), '\n')
	j.last = j.next
	return nil
}

// sync returns once every record added so far is on disk. Records that arrive
// during one fsync share the next.
func (j *journal) sync() error {
	j.mu.Lock()
	f := j.last
	j.mu.Unlock()
	if f == nil {
		return nil
	}
	f.once.Do(func() { f.err = j.writeWaiting() })
	return f.err
}

func (j *journal) writeWaiting() error {
	j.writing.Lock()
	defer j.writing.Unlock()
	j.mu.Lock()
	lines := j.waiting
	j.waiting, j.next = nil, &flush{}
	j.mu.Unlock()
	if j.broken == nil {
		_, err := j.file.Write(lines)
		j.broken = errors.Join(err, j.file.Sync())
	}
	return j.broken
}

func (j *journal) close() error { return errors.Join(j.sync(), j.file.Close()) }
