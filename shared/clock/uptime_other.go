//go:build !linux

package clock

import "time"

var started = time.Now()

// uptime is the process's own, so no other process can take its count over.
func uptime() time.Duration { return time.Since(started) }

func bootID() string { return "" }
