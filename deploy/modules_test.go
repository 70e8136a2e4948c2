package deploy_test

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// `go install` refuses a module that has one. go.work is the place for them.
func TestNoModuleHasAReplaceLine(t *testing.T) {
	modules, err := fs.Glob(repository, "*/go.mod")
	require.NoError(t, err)
	require.NotEmpty(t, modules)
	for _, module := range modules {
		text, err := fs.ReadFile(repository, module)
		require.NoError(t, err)
		assert.NotRegexp(t, `(?m)^(replace|exclude)\b`, string(text), module)
	}
}
