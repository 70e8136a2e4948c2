package toolbox

import "context"

// K6 returns the path of k6, which Debian does not package.
func (t Toolbox) K6(ctx context.Context) (string, error) { return t.fromConda(ctx, "k6", "k6", "k6") }
