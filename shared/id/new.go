package id

import (
	"crypto/rand"
	"encoding/binary"
	"sync"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
)

// ticksPerMillisecond fill the 12 bits that follow a version 7 UUID's time.
const ticksPerMillisecond = 1 << 12

// New returns an identifier that has never been used. It bears the trusted time, so
// a machine whose clock is wrong puts nothing out of order.
func New[T Any]() T {
	tick := ticks.next(clock.Now())
	var raw [16]byte
	binary.BigEndian.PutUint64(raw[:], tick/ticksPerMillisecond<<16|0x7000|tick%ticksPerMillisecond)
	rand.Read(raw[8:])
	raw[8] = raw[8]&0x3f | 0x80 // the variant
	return T(raw)
}

var ticks sequence

// sequence makes each of a process's identifiers greater than the one before.
type sequence struct {
	mu   sync.Mutex
	last uint64
}

// next returns the tick of a time, or one more than the last if that is greater. If the last
// is beyond the clocks' tolerance in the future, the time was set back, and it starts again from there.
func (s *sequence) next(now time.Time) uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if tick := tickOf(now); tick > s.last || s.last > tickOf(now.Add(clock.Tolerance)) {
		s.last = tick
	} else {
		s.last++
	}
	return s.last
}

func tickOf(t time.Time) uint64 {
	return uint64(t.UnixMilli()*ticksPerMillisecond + int64(t.Nanosecond()%1e6>>8)) //nolint:gosec // it is after 1970
}
