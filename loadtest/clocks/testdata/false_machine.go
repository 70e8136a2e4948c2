package clock

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// Go programs ignore preloaded libraries, so the tests compile this file into package clock.
func init() {
	if boot := os.Getenv("FALSE_BOOT"); boot != "" {
		process.machine.boot = boot
	}
	process.machine.wall = func() time.Time {
		text, _ := os.ReadFile(os.Getenv("FALSE_CLOCK"))
		seconds, _ := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
		return time.Now().Add(time.Duration(seconds * float64(time.Second)))
	}
}
