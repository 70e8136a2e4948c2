// Package reload keeps a value in step with the files that it was read from.
//
// It polls. Change notifications miss the swap of a symbolic link, which is how Kubernetes
// updates a mounted Secret, and a network file system may send none.
package reload

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/wait"
)

const (
	pollEvery = 500 * time.Millisecond
	maxSize   = 1 << 20
)

var refused = promauto.NewGaugeVec(prometheus.GaugeOpts{
	Name: "wonjang_file_refused", Help: "1 while a file of keys or certificates cannot be used, and the process keeps what it last read from it.",
}, []string{"file"})

// Parser makes a value from the texts of its files. The value that it would replace is nil the first time.
type Parser[T any] func(before *T, texts [][]byte) (T, error)

// Value is what some files held when they were last good.
type Value[T any] struct {
	paths   []string
	parse   Parser[T]
	texts   [][]byte // that the value was made from
	current atomic.Pointer[T]
}

// Open reads a value from one or more files, each of up to 1 MiB.
func Open[T any](parse Parser[T], paths ...string) (*Value[T], error) {
	v := &Value[T]{paths: paths, parse: parse}
	_, err := v.read()
	return v, err
}

// Fixed returns a value that has no file.
func Fixed[T any](value T) *Value[T] {
	v := &Value[T]{}
	v.current.Store(&value)
	return v
}

// Get returns the value, at the cost of one atomic load. The caller must not change it.
func (v *Value[T]) Get() T { return *v.current.Load() }

// Watch follows the files until ctx ends. Start it once, in a goroutine that nothing waits
// for, since a read from a network file system can hang.
func (v *Value[T]) Watch(ctx context.Context, log *slog.Logger) {
	if len(v.paths) == 0 || slices.ContainsFunc(v.paths, isPipe) {
		return
	}
	file, complaint := v.paths[0], ""
	gauge := refused.WithLabelValues(file)
	for wait.For(ctx, pollEvery) {
		changed, err := v.read()
		if err != nil {
			if err.Error() != complaint {
				log.ErrorContext(ctx, "a file cannot be used, so what it held before stays in use", "file", file, "error", err)
			}
			complaint = err.Error()
			gauge.Set(1)
			continue
		}
		if changed || complaint != "" {
			log.InfoContext(ctx, "a file has been read again", "file", file)
		}
		complaint = ""
		gauge.Set(0)
	}
}

// isPipe reports whether a file can be read only once, as with a shell's <(...).
func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

func (v *Value[T]) read() (changed bool, err error) {
	texts := make([][]byte, len(v.paths))
	for i, path := range v.paths {
		if texts[i], err = readFile(path); err != nil {
			return false, err
		}
	}
	if slices.EqualFunc(texts, v.texts, bytes.Equal) {
		return false, nil
	}
	value, err := v.parse(v.current.Load(), texts)
	if err != nil {
		return false, err
	}
	v.texts = texts
	v.current.Store(&value)
	return true, nil
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s is over 1 MiB", path)
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), err // as some editors save it
}
