package service

import (
	"fmt"
	"runtime"
)

// version is set by the linker, in `make dist` and `make install`.
var version = "dev"

func versionText() string {
	return fmt.Sprintf("%s (%s, %s/%s)", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
