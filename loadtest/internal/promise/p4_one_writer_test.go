package promise

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestASecondWriterIsCaught(t *testing.T) {
	write := func(server string, timeline, second int64) Write {
		return Write{Server: server, Number: second, Timeline: timeline, Asked: time.Unix(second, 0), Answered: time.Unix(second, 5)}
	}
	complaints := func(kept map[int64]bool, writes ...Write) (all []string) {
		oneWriter(Evidence{Watch: Watch{Writes: writes}, KeptWrites: kept}, func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) })
		return all
	}
	all := map[int64]bool{1: true, 2: true, 3: true}

	assert.Empty(t, complaints(all, write("east", 1, 1), write("west", 2, 2), write("east", 3, 3)))
	assert.Equal(t, []string{"east acknowledged commit 1, which the ledger lacks"}, complaints(map[int64]bool{2: true}, write("east", 1, 1), write("west", 2, 2)))
	assert.Len(t, complaints(all, write("east", 1, 1), write("west", 2, 2), write("east", 1, 3)), 1)
}
