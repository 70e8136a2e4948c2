package toolbox

import (
	"context"
	"path/filepath"
)

// XMLLint returns the path of xmllint, with which tests hold messages to their schemas.
func (t Toolbox) XMLLint(ctx context.Context) (string, error) {
	env := filepath.Join(t.Dir, "libxml2")
	return t.ensure(ctx, need{
		what: "xmllint", conda: []string{"libxml2"}, apt: []string{"libxml2-utils"}, env: env,
		find: first("xmllint", env),
	})
}
