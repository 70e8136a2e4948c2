package transfer

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/write-service/internal/platform/wording"
)

func TestEveryStatusHasItsMessages(t *testing.T) {
	t.Parallel()
	got := map[Status]string{}
	for _, status := range Statuses {
		got[status] = Step{To: status}.Message(wording.Korean) + " / " + Step{To: status}.Message(wording.English)
	}
	assert.Equal(t, map[Status]string{
		Received:  "확인 중 / Checking",
		Validated: "확인 중 / Checking",
		Reserved:  "처리 중 / Processing",
		Unknown:   "결과 확인 중 / Confirming, do not send again",
		Posted:    "이체 완료 / Sent",
		Failed:    "이체 실패 / Failed",
		Reversed:  "반환 완료 / Returned",
	}, got)
}

func TestAcceptLanguage(t *testing.T) {
	t.Parallel()
	const korean, english = "이체 완료", "Sent"
	for header, want := range map[string]string{
		"":                        korean,
		"*":                       korean,
		"ja":                      korean,
		";;q=,":                   korean,
		"ko-KR,ko;q=0.9,en;q=0.8": korean,
		"en;q=0.5, ko":            korean,
		"en-GB,en;q=0.9,ko;q=0.8": english,
		"EN":                      english,
		"en_US":                   english,
		"fr, en;q=0.5":            english,
	} {
		assert.Equal(t, want, Step{To: Posted}.Message(wording.Accepted(header)), "%q", header)
	}
}
