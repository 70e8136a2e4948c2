package service

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/wonjang/wonjang/shared/wait"
)

const minMemoryLimit = 200 << 20

// TuneCollector trades memory for processor time, until ctx ends. A service keeps
// little and allocates much, so by default a third of its time would go on
// collecting a heap of a few megabytes. GOGC and GOMEMLIMIT override it.
func TuneCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(600)
	kept := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	for {
		// Thousands of connections hold more than minMemoryLimit. The collector would
		// then never rest, just when the service is furthest behind.
		metrics.Read(kept)
		needed := (kept[0].Value.Uint64() + kept[1].Value.Uint64()) * 3 / 2
		debug.SetMemoryLimit(max(minMemoryLimit, int64(needed))) //nolint:gosec // a size of memory fits
		if !wait.For(ctx, 250*time.Millisecond) {
			return
		}
	}
}
