package transfer

import (
	"fmt"

	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/platform/wording"
)

// phrase is a text in Korean and in English.
type phrase = [2]string

var ofStatus = map[Status]phrase{
	Received:  {"확인 중", "Checking"},
	Validated: {"확인 중", "Checking"},
	Reserved:  {"처리 중", "Processing"},
	Unknown:   {"결과 확인 중", "Confirming, do not send again"},
	Posted:    {"이체 완료", "Sent"},
	Failed:    {"이체 실패", "Failed"},
	Reversed:  {"반환 완료", "Returned"},
}

var ofFailure = map[Reason]phrase{
	"insufficient_funds":  {"잔액 부족", "Not enough money"},
	"limit_exceeded":      {"이체 한도 초과", "Over a limit"},
	"fee_exceeds_max":     {"안내받은 것보다 수수료가 높음", "The fee is higher than you were shown"},
	"recipient_not_found": {"받는 계좌 없음", "No such account"},
	"same_account":        {"보내는 계좌와 받는 계좌가 같음", "That is the same account"},
	"currency_mismatch":   {"계좌의 통화가 다름", "The account is in another currency"},
	"account_inactive":    {"정지되었거나 해지된 계좌", "An account is frozen or closed"},
	"balance_overflow":    {"받는 계좌의 잔액 한도 초과", "The account cannot take that much"},
	"risk_blocked":        {"고객 보호를 위해 중단됨", "Stopped by the bank for your safety"},
	RailRejected:          {"받는 은행이 거절함", "Refused by the other bank"},
	RailUnavailable:       {"받는 은행에 연결할 수 없음", "The other bank cannot be reached"},
	NotProcessed:          {"처리되지 않음", "Not processed"},
	ReviewRejected:        {"은행 심사에서 거절됨", "Stopped after the bank's review"},
	ReviewExpired:         {"심사 기한이 지남", "Not reviewed in time"},
	DelegationRevoked:     {"이체 권한이 끝남", "You may no longer send from that account"},
	Cancelled:             {"취소됨", "Cancelled"},
	Missed:                {"예정된 때에 보내지 못함", "The bank could not send it on time"},
}

var ofLimit = map[limit.Name]phrase{
	limit.PerTransfer:  {"1회 이체 한도 초과", "Over the limit for one transfer"},
	limit.Daily:        {"1일 이체 한도 초과", "Over the daily limit"},
	limit.PerRecipient: {"받는 분별 1일 한도 초과", "Over the daily limit for this recipient"},
	limit.DelegateCap:  {"위임받은 1일 한도 초과", "Over the daily cap that the owner has set"},
}

var (
	shortForNow  = phrase{"잔액 부족, 당일 중 다시 시도", "Not enough money; another try follows the same day"}
	underReview  = phrase{"은행 심사 중", "Being reviewed by the bank"}
	withheld     = phrase{"이미 보내졌을 수 있으니 다시 보내기 전에 은행에 문의하세요", "It may have been paid already; ask the bank before you send it again"}
	scheduledFor = phrase{"%s 이체 예정", "Scheduled for %s"}
	arrived      = phrase{"입금 완료", "Received"}
	takenBack    = phrase{"보낸 분에게 반환됨", "Returned to the sender"}
)

// Message returns what a sender is shown for a step, which says why if it is a failure.
func (s Step) Message(in wording.Language) string {
	switch failure, explained := ofFailure[s.Reason]; {
	case s.To != Failed || !explained:
		return ofStatus[s.To][in]
	case s.WillRetry:
		return shortForNow[in]
	case ofLimit[s.Limit] != phrase{}:
		return ofLimit[s.Limit][in]
	default:
		return failure[in]
	}
}

// Message returns what t's sender is shown.
func (t Transfer) Message(in wording.Language) string {
	switch {
	case t.UnderReview():
		return underReview[in]
	case t.Withheld():
		return withheld[in]
	case t.Scheduled() && !t.AwaitsRetry() && !t.Unattended():
		return fmt.Sprintf(scheduledFor[in], in.Spoken(t.ExecuteAt))
	}
	return t.LastStep().Message(in)
}

// MessageToRecipient returns what t's recipient is shown. Why it failed is the sender's own business.
func (t Transfer) MessageToRecipient(in wording.Language) string {
	switch {
	case t.Status() == Posted:
		return arrived[in]
	case t.Status() == Reversed:
		return takenBack[in]
	case t.Status() == Failed && t.Reason() != Cancelled:
		return ofStatus[Failed][in]
	}
	return t.Message(in)
}
