package console

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryPageParses(t *testing.T) {
	t.Parallel()
	assert.NotEmpty(t, templates[korean])
	for name, page := range templates[korean] {
		assert.NotPanics(t, func() { page() }, name)
	}
}
