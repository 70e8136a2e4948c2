//go:build !linux

package clock

import "time"

var started = time.Now()

// uptime is the process's own, so no other process can use its anchor.
func uptime() time.Duration { return time.Since(started) }

func bootID() string { return "" }
