package clearing

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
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

// The credit that brings the money may come at any moment, and the command would not see it under its second key.
func TestUnclaimedMoneyIsNotSentBackUnderTheReferenceOfAnArchivedCredit(t *testing.T) {
	network := &routing.Network{
		Routes: map[string]routing.Route{"primary": {Can: rail.Abilities{SendBack: true}}}, Institutions: map[string]routing.Institution{"088": {}},
	}
	r := Returnable{Route: "primary", Reference: "salary", Amount: 1, Total: 1, Original: transfer.Original{Unclaimed: true}}
	r.Sender.BankCode = "088"
	b := book.New()
	b.ArchivedKeys = map[transfer.Key]transfer.Archived{r.firstCreditKey(): {ID: id.New[id.Transfer]()}}
	_, err := r.Start(b, network)
	assert.ErrorIs(t, err, errJustReceived)
}
