package job

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAJobThatAWrongClockPutOffIsDue(t *testing.T) {
	r := setup(t)
	for change, want := range map[string]bool{
		`lease_until = NULL, due_at = now() + interval '1 hour'`:  false,
		`lease_until = NULL, due_at = now() + interval '9 hours'`: true,
		`lease_until = now() + interval '1 hour'`:                 false,
		`lease_until = now() + interval '9 hours'`:                true,
	} {
		_, err := r.Pool.Exec(t.Context(), `UPDATE jobs SET `+change)
		require.NoError(t, err)
		_, claimed, err := r.claim(t.Context(), Job{Name: name, Every: time.Hour})
		require.NoError(t, err)
		assert.Equal(t, want, claimed, change)
	}
}
