package telling

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/claim"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/platform/wording"
)

var (
	payer     = opsmodel.Party{AccountID: id.New[id.Account](), AccountNumber: "111111111111", Name: "Payer"}
	payee     = opsmodel.Party{AccountID: id.New[id.Account](), AccountNumber: "222222222222", Name: "Payee"}
	bank      = opsmodel.Party{AccountID: id.New[id.Account](), AccountNumber: "funding-KRW"}
	elsewhere = opsmodel.Party{AccountNumber: "333333333333", Name: "Other"}
	noAccount = opsmodel.Party{AccountNumber: "444444444444"}
)

// storyOf returns a transfer that has taken some steps, each written as a status with any reason after a colon.
func storyOf(rail transfer.Rail, from, to opsmodel.Party, steps string, changes ...func(*Story)) Story {
	s := Story{View: opsmodel.Transfer{From: from, To: to}}
	s.Transfer = transfer.Transfer{Rail: rail, Request: transfer.Request{Amount: 3000, Currency: "KRW"}, CreatedAt: time.Date(2026, 8, 16, 15, 4, 0, 0, time.UTC)}
	for step := range strings.FieldsSeq(steps) {
		status, reason, _ := strings.Cut(step, ":")
		s.Transfer.Steps = append(s.Transfer.Steps, transfer.Step{To: transfer.Status(status), Reason: transfer.Reason(reason)})
	}
	for _, change := range changes {
		change(&s)
	}
	return s
}

func byDelegate(s *Story) { s.Transfer.Delegation = id.New[id.Delegation]() }
func delayed(s *Story)    { s.Transfer.Hold = transfer.Delayed }
func escrow(s *Story) {
	s.Transfer.Hold, s.Transfer.Recipient = transfer.Escrow, id.New[id.Customer]()
}
func contradicted(s *Story) { s.Transfer.Attention = transfer.Contradicted }
func suspended(s *Story)    { s.Transfer.NetworkState.Refund = &transfer.Refund{Suspended: true} }

func withFee(s *Story)  { s.Transfer.Fee = 500 }
func standing(s *Story) { s.Transfer.StandingOrder = id.New[id.StandingOrder]() }

func owing(s *Story) {
	s.Transfer.NetworkState.Receivable = 700
	s.Items = []openitem.Item{{Kind: openitem.Advance, Customer: id.New[id.Customer](), Outstanding: 200}}
}

func claimed(status claim.Status) func(*Story) {
	return func(s *Story) { s.Claim.Status, s.Claim.Transfer = status, s.Transfer }
}

func recall(status transfer.RecallStatus) func(*Story) {
	return func(s *Story) { s.Transfer.NetworkState.Recall.Status = status }
}

func sentBack(status string) func(*Story) {
	return func(s *Story) { s.View.SendBacks = []opsmodel.SendBack{{Status: "FAILED"}, {Status: status}} }
}

func TestEachPartyIsToldWhatIsTrueOfTheirOwnAccount(t *testing.T) {
	internal := func(steps string, changes ...func(*Story)) Story {
		return storyOf(transfer.Internal, payer, payee, steps, changes...)
	}
	outgoing := func(steps string, changes ...func(*Story)) Story {
		return storyOf(transfer.Interbank, payer, elsewhere, steps, changes...)
	}
	incoming := func(steps string, changes ...func(*Story)) Story {
		return storyOf(transfer.Incoming, elsewhere, payee, steps, changes...)
	}
	sendBack := func(steps string, changes ...func(*Story)) Story {
		return storyOf(transfer.SendBack, payee, elsewhere, steps, changes...)
	}
	const (
		back    = `the money is back in your account\.$ # 고객님 계좌로 다시 입금`
		nothing = `recipient: ^Nothing from this transfer has reached your account\. Please ask the sender about it\.$ # 입금된 돈은 없습니다`
		done    = `sender: ^Your transfer of 3,000 KRW to \d+ \(.\*+.\) was completed at 00:04 KST on 17 August 2026\.`
		arrived = `recipient: ^3,000 KRW from \*+\d{4} \(.\*+.\) arrived in your account at [^.]*\.`
	)
	// Each party's line is "party: the English # the Korean", as patterns.
	for i, each := range []struct {
		story Story
		told  []string
	}{
		{internal("RECEIVED"), []string{`sender: is checking your.*No money has left your account # 확인하고`, nothing}},
		{internal("VALIDATED"), []string{`sender: is being processed # 처리하고`, nothing}},
		{internal("RESERVED", delayed), []string{`sender: will go at.*you can cancel # 취소하실`, nothing}},
		{internal("RESERVED", escrow), []string{`sender: You can release # 안전거래`, `recipient: escrow for you, and is not in your account yet # 아직 입금되지`}},
		{internal("FAILED:cancelled", escrow), []string{`sender: was cancelled # 취소`, `recipient: nothing was paid into your account # 입금된 돈은 없습니다`}},
		{internal("POSTED"), []string{done + `$ # 2026년 8월 17일 00시 04분에 완료`, arrived + `$ # 3,000원 이체가.*입금되었습니다`}},
		{internal("POSTED REVERSED"), []string{`sender: ` + back, `recipient: was taken from your account, and went back to the sender\.$ # 고객님 계좌에서 출금`}},
		{internal("FAILED:insufficient_funds"), []string{`sender: too low\. No money left your account # 부족`, nothing}},
		{internal("FAILED:risk_blocked"), []string{`sender: stopped it # 중단`, nothing}},
		{internal("FAILED:novel"), []string{`sender: code is novel # novel`, nothing}},
		{internal("FAILED:balance_overflow"), []string{`sender: did not go through # 처리되지`, `recipient: could not pay.*cannot hold that much # 입금되지 못했습니다`}},
		{storyOf(transfer.Internal, payer, noAccount, "FAILED:recipient_not_found"), []string{`sender: no account with that number # 찾을 수 없었습니다`}},
		{storyOf(transfer.Internal, payer, payer, "FAILED:same_account"), []string{`sender: that it came from # 같았습니다`}},

		{internal("POSTED", claimed(claim.Open)), []string{`sender: looking into your claim # 접수`, arrived + `$ # 입금되었습니다\.$`}},
		{internal("POSTED", claimed(claim.AwaitingVerdict)), []string{`sender: waiting for an answer # 기다리고`, `recipient: whether you agree # 동의하시는지`}},
		{internal("POSTED", claimed(claim.Won)), []string{`sender: has not come back yet # 돌아오지`, `recipient: has not been taken from your account yet # 출금되지는`}},
		{internal("POSTED", claimed(claim.Lost)), []string{`sender: Your claim.*turned down # 받아들여지지`, `recipient: sender's claim.*turned down # 보낸 분의`}},
		{internal("POSTED", claimed(claim.Obsolete)), []string{`sender: claim has ended # 종결`, arrived + `$ # 입금되었습니다\.$`}},

		{internal("POSTED REVERSED", byDelegate), []string{
			`owner: ^Your delegate's transfer.*` + back, `delegate: made as a delegate.*back in the owner's account # 예금주 계좌로 다시`, `recipient: taken from your account # 출금`,
		}},
		{outgoing("FAILED:rail_rejected", byDelegate), []string{`owner: No money left your account # 고객님 계좌에서`, `delegate: No money left the owner's account # 예금주 계좌에서`}},
		{outgoing("FAILED POSTED", byDelegate, owing, claimed(claim.Open)), []string{
			`owner: taken from your account.*paid the 700 KRW.*You still owe 200 KRW.*your claim # 갚으실`, `delegate: taken from the owner's account at [^.]*\.$ # 처리되었습니다\.$`,
		}},

		{outgoing("RESERVED"), []string{`sender: on its way # 보내는 중`}},
		{outgoing("UNKNOWN"), []string{`sender: waiting for the other bank # 처리 결과`}},
		{outgoing("POSTED"), []string{done + `$ # 완료`}},
		{outgoing("POSTED", recall(transfer.RecallRequested), claimed(claim.Won)), []string{done + ` We have asked.*not come back yet\.$ # 요청했으며`}},
		{outgoing("POSTED", recall(transfer.RecallUnknown)), []string{`sender: had no answer # 답을 받지`}},
		{outgoing("POSTED", recall(transfer.RecallRefused)), []string{`sender: it refused\. The money has not come back # 거절`}},
		{outgoing("POSTED REVERSED"), []string{`sender: ` + back}},
		{outgoing("POSTED REVERSED", suspended), []string{`sender: your account could not take it # 입금할 수 없었습니다`}},
		{outgoing("FAILED", contradicted), []string{`sender: differs from the other bank's # 기록이 달라`}},
		{outgoing("FAILED", func(s *Story) { s.PaidByStatement = true }), []string{`sender: differs from the other bank's # 기록이 달라`}},
		{outgoing("FAILED POSTED", owing, func(s *Story) { s.Transfer.NetworkState.BankPaid = true }), []string{`sender: The bank paid it.*was closed\. You still owe # 대신 지급`}},

		{internal("POSTED", withFee), []string{done + ` A fee of 500 KRW was taken with it\.$ # 수수료 500원`, arrived + `$ # 입금되었습니다\.$`}},
		{outgoing("UNKNOWN", withFee), []string{`sender: fee of 500 KRW is set aside # 수수료 500원도 함께 묶여`}},
		{outgoing("POSTED REVERSED", withFee), []string{`sender: fee of 500 KRW was given back # 수수료 500원도 함께 반환`}},
		{outgoing("FAILED:fee_exceeds_max"), []string{`sender: higher than had been agreed # 동의하신`}},
		{outgoing("FAILED:limit_exceeded", func(s *Story) { s.Transfer.Steps[0].Limit = "per_recipient" }), []string{`sender: limit for this recipient # 받는 분별`}},

		{outgoing("RESERVED", delayed, standing), []string{`sender: ^Your standing order's payment.*is on its way # 자동이체는 상대 은행으로 보내는 중`}},
		{outgoing("FAILED:missed", standing), []string{`sender: could not send it on time.*send it yourself if # 직접 이체해`}},
		{outgoing("FAILED:not_processed", standing), []string{`sender: may already have gone.*until we have checked\.$ # 직접 보내지 마세요\.$`}},
		{outgoing("RESERVED FAILED:not_processed", standing), []string{`sender: never processed.*not be tried again # 직접 이체해`}},
		{outgoing("FAILED:insufficient_funds", standing, func(s *Story) { s.RetryAt = new(s.Transfer.CreatedAt.Add(time.Hour)) }), []string{`sender: again at 01:04 KST # 01시 04분에 잔액을`}},
		{outgoing("FAILED:insufficient_funds", standing, func(s *Story) { s.PaidOnRetry = true }), []string{`sender: went as another transfer # 별도의 이체로`}},

		{incoming("POSTED"), []string{arrived + `$ # 입금되었습니다`}},
		{incoming("POSTED", sentBack("UNKNOWN")), []string{arrived + ` It is on its way back # 반송 중`}},
		{incoming("POSTED", sentBack("POSTED")), []string{arrived + ` It has since been sent back # 반송되었습니다`}},
		{incoming("POSTED", sentBack("REVERSED")), []string{arrived + `$ # 입금되었습니다\.$`}},
		{incoming("FAILED:AC04"), []string{`recipient: could not accept.*was closed # 해지된`}},
		{storyOf(transfer.Incoming, elsewhere, noAccount, "FAILED:AC01"), []string{`recipient: no account with that number # 계좌가 없었습니다`}},

		{sendBack("RESERVED"), []string{`holder: cannot spend # 돌려보내는 중`}},
		{sendBack("UNKNOWN"), []string{`holder: cannot spend # 돌려보내는 중`}},
		{sendBack("POSTED"), []string{`holder: taken from your account and sent back # 출금되어`}},
		{sendBack("FAILED"), []string{`holder: No money left your account\.$ # 반송되지`}},
		{sendBack("FAILED", contradicted), []string{`holder: was not sent back.*record differs # 기록이 달라`}},
		{sendBack("POSTED REVERSED"), []string{`holder: ` + back}},
		{sendBack("POSTED REVERSED", suspended), []string{`holder: could not take it # 입금할 수 없었습니다`}},
		{storyOf(transfer.SendBack, bank, elsewhere, "UNKNOWN"), []string{`nobody: no customer's account # 내부 거래`}},

		{storyOf(transfer.Adjustment, bank, payee, "POSTED"), []string{`holder: credited 3,000 KRW to your account # 입금 처리`}},
		{storyOf(transfer.Adjustment, bank, payee, "POSTED REVERSED"), []string{`holder: was taken from your account # 고객님 계좌에서 출금`}},
		{storyOf(transfer.Adjustment, payer, bank, "POSTED"), []string{`holder: took 3,000 KRW from your account # 정정 출금`}},
		{storyOf(transfer.Adjustment, payer, bank, "POSTED REVERSED"), []string{`holder: ` + back}},
		{storyOf(transfer.Collection, payer, bank, "POSTED"), []string{`holder: was taken from your account # 회수`}},
		{storyOf(transfer.Placement, bank, payee, "POSTED"), []string{`holder: was paid into your account # 입금되었습니다`}},
		{storyOf(transfer.Settlement, bank, bank, "POSTED"), []string{`nobody: no customer's account # 내부 거래`}},
		{storyOf(transfer.PartReturn, bank, bank, "POSTED"), []string{`nobody: no customer's account # 내부 거래`}},
		{storyOf(transfer.Booking, bank, bank, "POSTED"), []string{`nobody: no customer's account # 내부 거래`}},
		{storyOf(transfer.WriteOff, bank, bank, "POSTED"), []string{`nobody: no customer's account # 내부 거래`}},
	} {
		name, all := fmt.Sprint(i, each.story.Transfer.Rail, each.story.Transfer.Steps), each.story.Tell()
		require.Len(t, all, len(each.told), name)
		for n, told := range all {
			party, patterns, _ := strings.Cut(each.told[n], ": ")
			english, korean, _ := strings.Cut(patterns, " # ")
			assert.EqualValues(t, party, told.Party, name)
			assert.Regexp(t, english, told.En, name)
			assert.Regexp(t, korean, told.Ko, name)
			assert.NotRegexp(t, `[{}]|Payer|Payee|Other\)`, told.En+told.Ko, name)
		}
	}
}

func TestANameIsNeverTakenForAPlace(t *testing.T) {
	from := opsmodel.Party{AccountNumber: "1", BankName: "{why}{amount}"}
	assert.Contains(t, storyOf(transfer.Incoming, from, payee, "POSTED").Tell()[0].En, "{why}{amount}")
}

func TestEverySentenceIsInBothLanguages(t *testing.T) {
	// Korean leaves out an account that English has to name.
	places := func(text string) []string {
		return slices.DeleteFunc(slices.SortedFunc(slices.Values(regexp.MustCompile(`\{\w+\}`).FindAllString(text, -1)), cmp.Compare), func(p string) bool { return p == "{account}" })
	}
	for key, text := range sentences {
		require.Len(t, text, 2, key)
		assert.Regexp(t, `\p{Hangul}`, text[wording.Korean], key)
		assert.NotRegexp(t, `\p{Hangul}`, text[wording.English], key)
		assert.ElementsMatch(t, places(text[wording.Korean]), places(text[wording.English]), key)
	}
	for _, status := range transfer.Statuses {
		assert.Contains(t, sentences, "payer."+string(status))
	}
}
