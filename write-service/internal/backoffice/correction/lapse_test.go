package correction

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
)

// The kinds are read from the source, so that there is no second list to forget.
func TestEveryKindOfRequestSaysWhenItLapses(t *testing.T) {
	files, err := filepath.Glob("../../domain/approval/*.go")
	require.NoError(t, err)
	var kinds int
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, declared := range regexp.MustCompile(`\bKind += "(\w+)"`).FindAllSubmatch(source, -1) {
			kinds++
			assert.Contains(t, lapseChecks, approval.Kind(declared[1]), "add to lapseChecks what makes a request of kind %s obsolete", declared[1])
		}
	}
	assert.Len(t, lapseChecks, kinds)
}
