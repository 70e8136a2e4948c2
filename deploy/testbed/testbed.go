// Package testbed gives this repository's tests real servers. A package that
// uses it calls Main from its TestMain. KAFKA=apache chooses Apache Kafka.
package testbed

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/wonjang/wonjang/deploy/internal/toolbox"
)

var (
	scratch string // removed when the package's tests end

	afterMu  sync.Mutex
	afterAll []func() error
)

// Main runs a package's tests, and then stops the servers that they shared.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "wonjang-test-"); err != nil {
		panic(err)
	}
	AwaitNewDay(3 * time.Minute)
	code := m.Run()
	for _, stop := range slices.Backward(afterAll) {
		err = errors.Join(err, stop())
	}
	if err = errors.Join(err, os.RemoveAll(scratch)); err != nil {
		fmt.Println("FAIL:", err)
		code = 1
	}
	os.Exit(code)
}

// AwaitNewDay keeps what follows, for a margin of time, clear of midnight in Seoul,
// when limit usage starts again and the day is settled.
func AwaitNewDay(margin time.Duration) {
	const day, seoul = 24 * time.Hour, 9 * time.Hour
	if left := time.Until(time.Now().Add(seoul).Truncate(day).Add(day - seoul)); left < margin {
		fmt.Fprintln(os.Stderr, "Waiting", left.Round(time.Second), "for midnight in Seoul to pass")
		time.Sleep(left + time.Second)
	}
}

func atExit(stop func() error) {
	afterMu.Lock()
	defer afterMu.Unlock()
	afterAll = append(afterAll, stop)
}

// Root returns the top of the repository.
var Root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return dir
		}
	}
	panic("the tests must run inside the repository")
})

func tools() toolbox.Toolbox {
	return toolbox.Toolbox{Dir: filepath.Join(Root(), ".tools"), Progress: os.Stderr}
}

func broker() string { return cmp.Or(os.Getenv("KAFKA"), "kfake") }

// Browser returns the path of Chromium, which it installs if need be.
func Browser(t testing.TB) string {
	t.Helper()
	return must(tools().Browser(t.Context()))(t)
}

// Promtool returns the path of promtool, which it installs if need be.
func Promtool(t testing.TB) string {
	t.Helper()
	return must(tools().Promtool(t.Context()))(t)
}

// Schemathesis returns the path of Schemathesis, which it installs if need be.
func Schemathesis(t testing.TB) string {
	t.Helper()
	return must(tools().Schemathesis(t.Context()))(t)
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
