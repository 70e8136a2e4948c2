package clearing

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

func TestTheReferenceOfAnArchivedCreditIsFreeOnlyForWhatCannotBeIt(t *testing.T) {
	same, other := transfer.Request{Amount: 1}, transfer.Request{Amount: 2}
	hash := same.Hash()
	archived := transfer.Archived{ID: id.New[id.Transfer](), HashStart: hash[:5]}
	on := func(days int) (p rail.Payment) {
		p.SettlementDate = time.Now().AddDate(0, 0, days).Format(time.DateOnly)
		return p
	}
	assert.True(t, mayRepeatArchived(archived, rail.Payment{}, other), "with no date")
	assert.True(t, mayRepeatArchived(archived, on(5), other))
	assert.False(t, mayRepeatArchived(archived, on(10), other))
	assert.True(t, mayRepeatArchived(archived, on(360), same))
	assert.False(t, mayRepeatArchived(archived, on(380), same))
}
