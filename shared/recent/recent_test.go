package recent_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/recent"
)

func TestWhatIsUsedIsKeptAndTheRestIsForgotten(t *testing.T) {
	t.Parallel()
	const least, inUse = 10, -1
	for added := 1; added < 5*least; added++ {
		for sought := range added {
			m := recent.New[int, int](least)
			for key := range added {
				m.Put(key, key+1)
			}
			value, known := m.Get(sought)
			if since := added - sought; since <= least {
				require.Equal(t, sought+1, value, "%d of %d", sought, added)
			} else if since > 2*least {
				require.False(t, known, "%d of %d", sought, added)
			}
		}
	}

	m := recent.New[int, int](least)
	for key := range 10 * least {
		if key%(least-1) == 0 {
			uses, _ := m.Get(inUse)
			require.Equal(t, key/(least-1), uses)
			m.Put(inUse, uses+1)
		}
		m.Put(key, 0)
	}
}
