package clearing_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/clearing"
)

func TestARecallMovesNoMoneyWhateverItsAnswers(t *testing.T) {
	// Each answer comes six minutes after the last. The budget is three tries, and an alert after ten minutes.
	for answers, want := range map[string]string{
		"circuit_open":              "requested: POSTED due",
		"circuit_open circuit_open": "requested: POSTED due recall_unanswered",
		"timeout":                   "unknown: POSTED due",
		"timeout settled":           "requested: POSTED due",
		"pending timeout":           "requested: POSTED due",
		"pending pending pending":   "requested: POSTED recall_unanswered",
		"timeout timeout rejected":  "refused: POSTED",
		"rejected settled":          "refused: POSTED",

		"unsupported":         "refused: POSTED",
		"timeout unsupported": "unknown: POSTED recall_unanswered",
		"pending unsupported": "requested: POSTED recall_unanswered",

		"timeout timeout return":         "returned: REVERSED",
		"return rejected":                "returned: REVERSED",
		"pending pending pending return": "returned: REVERSED",
		"rejected return":                "returned: REVERSED",
	} {
		s := begin(t, routing.Fail, "")
		s.apply("pay 1 settled")
		book.Transfers.Put(s.book, s.transfer().StartRecall(s.book.Now))
		sent := s.transfer()
		for answer := range strings.FieldsSeq(answers) {
			s.book.Now = s.book.Now.Add(6 * time.Minute)
			if answer == "return" {
				s.apply("return 1")
				continue
			}
			command := &clearing.ApplyRecallAnswer{Network: s.network, About: sent, Call: rail.CallRecord{}.Ended(outcomes[answer], s.book.Now)}
			decide(s, command)
		}
		assert.Equal(t, want, string(s.transfer().RecallStatus())+": "+s.ending(), answers)
	}
}
