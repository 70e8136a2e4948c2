package service

import (
	"os"
	"runtime/debug"
)

// tuneCollector trades memory for processor time. A service keeps little and
// allocates much, so by default a third of its time would go on collecting a
// heap of a few megabytes. GOGC and GOMEMLIMIT override it.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(600)
		debug.SetMemoryLimit(192 << 20)
	}
}
