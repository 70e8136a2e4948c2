package clock

import (
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// sample is the uptime at an instant.
type sample struct {
	at     time.Time
	uptime time.Duration
}

const (
	sampleLasts = 10 * time.Millisecond
	sampleError = 20 * time.Microsecond // the most that may pass between two readings which count as one instant
)

var lastSample atomic.Pointer[sample]

// uptime cannot be set. Unlike Go's own monotonic clock, it goes on while the machine is suspended.
// Asking for it is a system call, and every token and new id needs it, so it is counted on from a recent sample.
func uptime() time.Duration {
	now := time.Now()
	if last := lastSample.Load(); last != nil {
		if since := now.Sub(last.at); unbroken(since, now.Round(0).Sub(last.at.Round(0))) {
			return last.uptime + since
		}
	}
	up := askUptime()
	if time.Since(now) < sampleError {
		lastSample.Store(&sample{now, up})
	}
	return up
}

// unbroken reports whether a sample still counts, given the time since by the monotonic clock and by
// the wall clock. They differ if the machine has been suspended, and also if its clock has been set.
func unbroken(monotonic, wall time.Duration) bool {
	return 0 <= monotonic && monotonic < sampleLasts && (wall-monotonic).Abs() < sampleError
}

func askUptime() time.Duration {
	var up unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_BOOTTIME, &up); err != nil {
		panic(err) // every kernel that Go runs on has this clock
	}
	return time.Duration(up.Nano())
}

// bootID names the time namespace too, since a container can have an uptime of its own.
func bootID() string {
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil {
		return ""
	}
	offsets, _ := os.ReadFile("/proc/self/timens_offsets") // missing if the kernel has no such namespaces
	return strings.Join(strings.Fields(string(boot)+string(offsets)), " ")
}
