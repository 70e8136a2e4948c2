package transfer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

func TestAUETRLeadsBackToItsAttempt(t *testing.T) {
	for i := range 100 {
		attempt := transfer.Reference{Transfer: id.New[id.Transfer](), Attempt: 1 + i%2}
		assert.Equal(t, attempt, transfer.ParseUETR(strings.ToUpper(string(attempt.UETR()))).Reference())
	}
	for _, text := range []string{"", "pay_1", "00000000-0000-0000-0000-000000000000", "97ed4827-7b6f-7491-a06f-b548d5a7512d"} {
		assert.Zero(t, transfer.ParseUETR(text).Reference(), text)
	}
}
