package iso20022_test

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/iso20022"
)

func TestEitherPartOfANameLeadsBackToItsAttempt(t *testing.T) {
	var c iso20022.Connector
	for i := range 100 {
		attempt := transfer.Reference{Transfer: id.New[id.Transfer](), Attempt: 1 + i%2}
		assert.Equal(t, attempt, c.AttemptNamed(c.NameOf(attempt).Reference))
		assert.Equal(t, attempt, c.AttemptNamed(strings.ToUpper(string(c.NameOf(attempt).UETR))))
	}
	for _, text := range []string{"", "pay_1", "00000000-0000-0000-0000-000000000000", "97ed4827-7b6f-7491-a06f-b548d5a7512d"} {
		assert.Zero(t, c.AttemptNamed(text), text)
	}
}

// Other banks keep the UETRs that they were sent, and name them in returns.
func TestTheUETROfAnAttemptNeverChanges(t *testing.T) {
	attempt := transfer.Reference{Transfer: id.Transfer(uuid.MustParse("019aba0f-6172-7771-b05d-3cc1a2f11e8e")), Attempt: 2}

	assert.EqualValues(t, "219aba0f-6172-4771-b05d-3cc1a2f11e8e", new(iso20022.Connector).NameOf(attempt).UETR)
}
