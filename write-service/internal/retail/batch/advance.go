package batch

import (
	"fmt"

	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/payment"
)

// Advance is the command that starts the next lines of a batch, or stops the batch if it may not go on.
// The lines' transfers commit together with the batch's count of them, so however many
// processes run it, and wherever one dies, each line starts once.
type Advance struct {
	Bank
	About bulk.Batch  // as read earlier; only what never changes is used
	Lines []bulk.Line // which are passed over unless they are still the next
}

// Advanced is what an Advance has done.
type Advanced struct {
	Batch   bulk.Batch
	Started map[transfer.Status]int // how many lines it has left in each status
}

// Weight implements book.Weighted.
func (c *Advance) Weight() int { return 1 + len(c.Lines) }

// Need implements book.Command.
func (c *Advance) Need(needs *book.Needs) {
	need(needs, c.About)
	book.Devices.Need(needs, c.About.Device)
	book.Customers.Need(needs, c.About.Sender(), c.About.Owner)
	if !c.About.Owner.IsZero() {
		book.DelegationsByAccount.Need(needs, c.About.Source)
	}
	for _, line := range c.Lines {
		c.instruction(line).Need(needs)
	}
}

func (c *Advance) instruction(line bulk.Line) payment.Instruction {
	return payment.Instruction{
		Key: c.About.KeyOf(line), Rail: c.RailTo(line.Destination), Owner: c.About.Owner, Batch: c.About.ID, Transfer: line.Transfer,
		Request: transfer.Request{Source: c.About.Source, Destination: line.Destination, Amount: line.Amount, Currency: c.About.Currency, Memo: line.Memo, MaxFee: c.About.MaxFee},
	}
}

// Decide implements book.Command.
func (c *Advance) Decide(b *book.Book) (Advanced, error) {
	batch, _ := book.Batches.Find(b, c.About.ID) // a restore may have lost it
	if !batch.Waiting() {
		return Advanced{Batch: batch}, nil
	}
	if why := c.obstacle(b, batch); why != "" {
		batch, err := stopBySystem(b, batch, why)
		return Advanced{Batch: batch}, err
	}
	lines := c.Lines[:c.allowedByMode(b, c.Lines)]
	if batch.UnderReview() || len(lines) == 0 || lines[0].Number != batch.Started+1 {
		return Advanced{Batch: batch}, nil
	}
	advanced, err := c.start(b, batch, lines)
	if err != nil { // as a refusal, it would commit the lines before it, and not their count
		return Advanced{}, fmt.Errorf("the lines of %s cannot start: %s", batch.ID, err.Error())
	}
	return advanced, nil
}

// obstacle returns the reason why no more of a batch may go, if there is one. ClaimBatch
// looks for the same, so that a batch under review does not keep its money until it expires.
func (k Bank) obstacle(b *book.Book, batch bulk.Batch) transfer.Reason {
	switch {
	case batch.Interrupted:
		return transfer.NotProcessed
	case reviewHasExpired(b, batch):
		return transfer.ReviewExpired
	case k.Blocks(b, batch.Device) || k.Policy.BlockList.Has(batch.Sender(), batch.Payer(), transfer.Destination{}):
		return transfer.Reason(risk.ErrBlocked.Code)
	case book.Accounts.Get(b, batch.Source).Status != ledger.Active:
		return transfer.Reason(ledger.ErrAccountInactive.Code)
	case batch.Owner.IsZero():
		return ""
	}
	if delegation, _ := b.DelegationInForce(batch.Source, batch.Sender()); delegation.ID != batch.Delegation || delegation.Access != customer.Send {
		return transfer.DelegationRevoked
	}
	return ""
}

// start frees the lines' money and starts their transfers. Nothing else runs in between, so only they can spend it.
func (c *Advance) start(b *book.Book, batch bulk.Batch, lines []bulk.Line) (Advanced, error) {
	sum, _ := bulk.Sum(lines) // it is part of the total, which fits
	batch, err := release(b, batch, sum)
	if err != nil {
		return Advanced{}, err
	}
	authority := payment.Authority{Origin: audit.ByCustomer(batch.Sender(), batch.ID.String()), Session: batch.Session, Device: batch.Device}
	started := map[transfer.Status]int{}
	for _, line := range lines {
		result, err := c.Start(b, c.instruction(line).ThroughAgenda(b.Now), authority)
		if err != nil {
			return Advanced{}, err
		}
		batch = batch.Counting(transfer.Received, result.Transfer.Status())
		started[result.Transfer.Status()]++
	}
	batch.Started += len(lines)
	return Advanced{Batch: save(b, batch), Started: started}, nil
}
