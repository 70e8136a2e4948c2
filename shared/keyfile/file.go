package keyfile

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/shared/reload"
)

var uses = promauto.NewCounterVec(prometheus.CounterOpts{
	Name: "wonjang_key_uses_total", Help: "Tokens, challenges and invitations that were signed with a key, and gateways' messages that came with it.",
}, []string{"name", "key"})

// File is a ring of keys that follows its file. Ask it for the ring at each use, and keep no key.
type File struct {
	Name   string // what the keys are for, such as "token"; the same in every process
	Path   string
	Format Format

	ring *reload.Value[Ring]
	used sync.Map // the ids that TakeUsed has yet to return
}

// Open reads a file of keys.
func Open(name, path string, format Format) (*File, error) {
	ring, err := reload.Open(func(before *Ring, texts [][]byte) (Ring, error) {
		ring, err := format.Parse(texts[0])
		if err != nil {
			return ring, fmt.Errorf("%s %w", path, err)
		}
		if before != nil {
			if err := ring.checkFollows(*before); err != nil {
				return ring, fmt.Errorf("%s is an old copy, or has other keys: %w", path, err)
			}
		}
		return ring, nil
	}, path)
	if err != nil {
		return nil, err
	}
	return &File{Name: name, Path: path, Format: format, ring: ring}, nil
}

// Fixed returns a key that has no file, and is never rotated.
func Fixed(key Key) *File { return &File{ring: reload.Fixed(RingOf(key))} }

// Ring returns the keys as they are now.
func (f *File) Ring() Ring { return f.ring.Get() }

// Watch follows the file until ctx ends. See reload.Value.Watch.
func (f *File) Watch(ctx context.Context, log *slog.Logger) { f.ring.Watch(ctx, log) }

// Issue returns the active key, for signing something that its holder will bring back later.
func (f *File) Issue() Key {
	key := f.Ring().Active()
	f.noteUse(key)
	return key
}

// Sign returns what a function makes of the active secret, such as the signature of a message.
func (f *File) Sign(with func(secret []byte) string) string { return with(f.Ring().Active().Secret) }

// Verify reports whether another party's message matches any accepted secret, and notes which.
func (f *File) Verify(matches func(secret []byte) bool) bool {
	for _, key := range f.Ring().Accepted() {
		if matches(key.Secret) {
			f.noteUse(key)
			return true
		}
	}
	return false
}

func (f *File) noteUse(key Key) {
	uses.WithLabelValues(f.Name, key.ID).Inc()
	f.used.Store(key.ID, true)
}

// TakeUsed passes record each key that Issue or Verify has used since it was last recorded.
func (f *File) TakeUsed(record func(id string) error) (err error) {
	f.used.Range(func(used, _ any) bool {
		f.used.Delete(used)
		id, _ := used.(string)
		if err = record(id); err != nil {
			f.used.Store(used, true)
		}
		return err == nil
	})
	return err
}
