package main

import (
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/clock"
)

// Go programs ignore preloaded libraries, so the tests compile this file into each service.
func init() {
	clock.PretendToRunOn(os.Getenv("FALSE_BOOT"), func() time.Time {
		text, _ := os.ReadFile(os.Getenv("FALSE_CLOCK"))
		seconds, _ := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
		return time.Now().Add(time.Duration(seconds * float64(time.Second)))
	})
}
