package operator_test

import (
	"crypto/rand"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func TestOnlyABanksSecondOperatorIsMadeByOnePerson(t *testing.T) {
	ctx := t.Context()
	pool, err := postgres.Open(ctx, testbed.NewDatabase(t).WriterURL, "test", 8)
	require.NoError(t, err)
	defer pool.Close()
	roster := operator.Roster{Pool: pool, Trail: audittrail.New([]byte("the audit key"))}
	adding := func() audit.Act { return audit.BySystem("test").Does("operator.add", audit.On(id.New[id.Operator]())) }
	first, _, err := roster.Add(ctx, adding(), "first", operator.Roles)
	require.NoError(t, err)

	var race sync.WaitGroup
	for range 8 {
		race.Go(func() {
			if _, _, err := roster.AddSecond(ctx, adding(), rand.Text(), operator.Roles); !errors.Is(err, problem.ErrUnavailable) && err != nil {
				assert.ErrorIs(t, err, operator.ErrNeedsTwo)
			}
		})
	}
	race.Wait()

	all, err := roster.List(ctx, id.Operator{0xff}, 10)
	require.NoError(t, err)
	require.Len(t, all, 2)
	_, err = roster.Disable(ctx, audit.ByOperator(first.ID, "test").Does("operator.disable", audit.On(all[0].ID)), all[0].ID)
	require.NoError(t, err)
	_, _, err = roster.AddSecond(ctx, adding(), "puppet", operator.Roles)
	assert.ErrorIs(t, err, operator.ErrNeedsTwo, "being alone again is no way back")
}
