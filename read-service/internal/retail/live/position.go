package live

import (
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/wonjang/wonjang/read-service/internal/retail/balance"
)

// Position is what a client is known to have. It is an event's id, and any process can resume from it.
type Position struct {
	AsOf time.Time // the latest that it has been shown, so that it is never shown an older state
	Set  uint64    // a digest of its accounts' ids
}

const positionFormat = "%d-%016x"

func (p Position) String() string { return fmt.Sprintf(positionFormat, p.AsOf.UnixMicro(), p.Set) }

// ParsePosition reads an event's id.
func ParsePosition(text string) (p Position, err error) {
	var micros int64
	_, err = fmt.Sscanf(text, positionFormat, &micros, &p.Set)
	if p.AsOf = time.UnixMicro(micros); err != nil || p.String() != text {
		return Position{}, errors.New("must be the id of an event from this stream")
	}
	return p, nil
}

func digestOf(balances []balance.Balance) uint64 {
	digest := fnv.New64a()
	for _, b := range balances {
		_, _ = digest.Write([]byte(b.AccountID)) // a hash cannot fail
	}
	return digest.Sum64()
}
