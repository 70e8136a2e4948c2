package clock

import (
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// uptime cannot be set. Unlike Go's own monotonic clock, it goes on while the machine is suspended.
func uptime() time.Duration {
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
