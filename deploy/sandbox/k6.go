package sandbox

import (
	"context"
	"io"

	"github.com/wonjang/wonjang/deploy/internal/toolbox"
)

// K6 returns the path of the load generator, after installing it in toolsDir if need be.
func K6(ctx context.Context, toolsDir string, progress io.Writer) (string, error) {
	return toolbox.Toolbox{Dir: toolsDir, Progress: progress}.K6(ctx)
}
