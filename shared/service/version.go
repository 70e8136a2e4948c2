package service

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set by the linker, in `make dist` and `make install`.
var version string

func versionText() string {
	return fmt.Sprintf("%s (%s, %s/%s)", cmp.Or(version, moduleVersion(), "dev"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// moduleVersion returns the tag that `go install` fetched, or "" for a program that was built in a checkout.
func moduleVersion() string {
	if build, known := debug.ReadBuildInfo(); known && build.Main.Sum != "" {
		return build.Main.Version
	}
	return ""
}
