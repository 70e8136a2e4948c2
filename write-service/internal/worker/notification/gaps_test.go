package notification

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/events"
	"github.com/wonjang/wonjang/shared/kafka"
)

func TestTheNotifierTellsALostMessageFromAHandOver(t *testing.T) {
	t.Parallel()
	followed := chainPositions{}
	missed := func(epoch, offset, page int64) bool {
		link := events.Link{Page: page, After: string(rune('a' + page - 1)), ID: string(rune('a' + page))}
		return followed.missed(kafka.Delivery{At: kafka.Position{Offset: offset}}, events.Message{Epoch: epoch, Link: link})
	}
	assert.False(t, missed(1, 50, 5), "it starts in the middle")
	assert.False(t, missed(1, 51, 6))
	assert.False(t, missed(1, 51, 6), "a message that was refused comes again")
	assert.True(t, missed(1, 52, 8))
	assert.False(t, missed(1, 53, 9), "a loss is counted once")
	assert.False(t, missed(1, 60, 15), "another consumer had the partition meanwhile")
	assert.True(t, missed(1, 0, 18), "the topic was made again")
	assert.False(t, missed(2, 1, 3), "a restored ledger's chain goes back")
	assert.True(t, missed(2, 2, 5))
}
