package interbank_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/write-service/internal/interbank"
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/routing"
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

		"timeout timeout return":         "returned: REVERSED",
		"return rejected":                "returned: REVERSED",
		"pending pending pending return": "returned: REVERSED",
		"rejected return":                "returned: REVERSED",
	} {
		s := begin(t, routing.Fail, "")
		s.hear("pay 1 settled")
		s.book.Transfers.Put(s.transfer().StartRecall(s.book.Now))
		sent := s.transfer()
		for answer := range strings.FieldsSeq(answers) {
			s.book.Now = s.book.Now.Add(6 * time.Minute)
			if answer == "return" {
				s.hear("return 1")
				continue
			}
			heard := &interbank.HearRecall{Network: s.network, About: sent, Trace: rail.Trace{}.Ended(outcomes[answer], s.book.Now)}
			require.NoError(t, heard.Decide(s.book))
		}
		assert.Equal(t, want, string(s.transfer().RecallStatus())+": "+s.ending(), answers)
	}
}
