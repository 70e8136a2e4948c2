//go:build browser

package console_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestABatchIsReviewedAndExplainedInABrowser(t *testing.T) {
	s := shared(t)
	w := s.window()
	w.signIn(s.Operators[drive.Maker].Token)
	for language, says := range map[string][3]string{
		"ko": {"심사 중", "3건 중 완료 2, 실패 1, 진행 중 0", "심사 거절"},
		"en": {"Under review", "2 of 3 paid, 1 failed, 0 open", "Review rejected"},
	} {
		employer, employee := s.suspect(s.named("한빛상사", 9_000_000)), s.named("김직원", 0)
		lines := []writeclient.BatchItem{
			{Destination: employee.Destination(), Amount: 2_500_000, Memo: "3월 급여"},
			drive.Line(otherBank("088", "6789"), 1_800_000), drive.Line(otherBank("088", "0001"), 100_000),
		}
		approved, rejected := employer.StartBatch(lines...), employer.StartBatch(slices.Clone(lines[:1])...)

		w.open("/console/reviews?lang=" + language)
		w.follow(click(`#batches a[title="` + approved + `"]`))
		assert.Contains(t, w.text("#status"), says[0])
		assert.Contains(t, w.text("#batch-lines"), "김직원")
		w.photographTwice("batch-review-" + language)
		w.answer("pass_batch")
		s.AwaitBatch(approved, "done 2/1/0")

		w.open("/console/search?q=" + approved)
		assert.Equal(t, says[1], w.text("#results"))
		w.photographTwice("batch-done-" + language)
		w.follow(click(`.tabs a[href*="FAILED"]`))
		assert.Equal(t, 1, w.count("#batch-lines tbody tr"))
		w.follow(click(`#batch-lines a[href*="/transfers/trf_"]`))
		w.follow(click("#batch"))
		assert.Equal(t, says[1], w.text("#results"))

		w.open("/console/customers/" + employer.CustomerID)
		w.follow(click(`#batches a[title="` + rejected + `"]`))
		w.answer("fail_batch")
		assert.Contains(t, w.text("#story"), says[2])

		// The simulator never decides a payment to this account, so the batch stays open.
		open := employer.StartBatch(drive.Line(otherBank("088", "0011"), 1))
		w.open("/console/batches/" + open)
		w.answer("pass_batch")
		s.AwaitBatch(open, "running 0/0/1")
		w.open("/console/batches/" + open)
		w.answer("cancel_batch")
		assert.Zero(t, w.count("[data-action=cancel_batch]"))

		w.open("/console/batches")
		w.photographTwice("batches-" + language)
	}
}
