package transfer

import (
	"bytes"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
)

// Archived is what the database keeps of a transfer whose period has been detached.
type Archived struct {
	ID        id.Transfer
	HashStart []byte // the first bytes of its Hash; none if its memo was erased
}

// CreatedAt returns the time that the transfer's id bears.
func (a Archived) CreatedAt() time.Time { return time.Unix(uuid.UUID(a.ID).Time().UnixTime()) }

// MayBe reports whether r may be what the transfer asked for.
func (a Archived) MayBe(r Request) bool {
	asSent, normal := r.Hash(), r.normal().Hash()
	return bytes.HasPrefix(asSent[:], a.HashStart) || bytes.HasPrefix(normal[:], a.HashStart)
}

// Refuse returns the answer to a request that comes under the transfer's key.
func (a Archived) Refuse(r Request) error {
	if !a.MayBe(r) {
		return ErrKeyReused
	}
	return problem.New(problem.Conflict, "transfer_archived", fmt.Sprintf(
		"This Idempotency-Key was used for the transfer %s, which has been archived. Nothing was done again. Ask the bank how it ended.", a.ID))
}
