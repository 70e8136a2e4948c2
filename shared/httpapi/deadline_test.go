package httpapi

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestEveryRequestGetsItsWholeBudgetAndLittleMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		contexts := deadlines{budget: time.Second}
		for range 100 {
			started := time.Now()
			ctx := contexts.startingAt(started)
			go func() {
				<-ctx.Done()
				assert.WithinRange(t, time.Now(), started.Add(time.Second), started.Add(time.Second+deadlineSlack))
			}()
			time.Sleep(7 * time.Millisecond)
		}
		time.Sleep(2 * time.Second)
	})
}
