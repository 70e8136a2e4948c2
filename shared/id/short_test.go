package id_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
)

func TestAShortFormCoversItsIDAndNotItsNeighbours(t *testing.T) {
	before, wanted, after := id.New[id.Transfer](), id.New[id.Transfer](), id.New[id.Transfer]()
	span, ok := id.ParseSpan(id.Short(wanted.String()))
	require.True(t, ok)
	covers := func(i id.Transfer) bool {
		return bytes.Compare(span.First[:], i[:]) <= 0 && bytes.Compare(i[:], span.Last[:]) <= 0
	}
	assert.Equal(t, [3]bool{false, true, false}, [3]bool{covers(before), covers(wanted), covers(after)})

	whole, _ := id.ParseSpan(wanted.String())
	assert.Equal(t, id.Span{Prefix: "trf_", First: wanted, Last: wanted}, whole)
	for _, text := range []string{"", "trf_", "trf_06dbm3", wanted.String() + "0", "trf_uuuuuuuuuuuuu", "2026-12-29"} {
		_, ok := id.ParseSpan(text)
		assert.False(t, ok, text)
	}
}
