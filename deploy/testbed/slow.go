package testbed

import (
	"os"
	"path"
	"sync"
	"testing"
)

// The names of the tests that have called Slow, and of those that have called SharedBank without it.
var slowTests, quickTests sync.Map

// Slow leaves a test out of `make test`, for `make test-slow` to run.
func Slow(t testing.TB) {
	t.Helper()
	if isAmong(t, &quickTests) {
		t.Fatal("Call Slow before SharedBank, or neither `make test` nor `make test-slow` runs this test.")
	}
	slowTests.Store(t.Name(), true)
	if testing.Short() {
		t.Skip("runs in make test-slow")
	}
}

// skipIfRunAlready spares `make test-slow` the tests on a shared bank that `make test` runs.
func skipIfRunAlready(t testing.TB) {
	t.Helper()
	if isAmong(t, &slowTests) {
		return
	}
	quickTests.Store(t.Name(), true)
	if os.Getenv("ONLY_SLOW") != "" {
		t.Skip("runs in make test")
	}
}

// isAmong reports whether a test, or one that it is part of, has its name in a set.
func isAmong(t testing.TB, names *sync.Map) bool {
	for name := t.Name(); name != "."; name = path.Dir(name) {
		if _, found := names.Load(name); found {
			return true
		}
	}
	return false
}
