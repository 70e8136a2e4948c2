package document

import (
	"cmp"

	"github.com/wonjang/wonjang/read-service/internal/domain/history"
)

// ReceiptPDF writes a receipt.
func ReceiptPDF(r history.Receipt, l Language) ([]byte, error) {
	title, status, returned := l.say("이체확인증", "Transfer receipt"), l.say("이체 완료", "Completed"), !r.ReversedAt.IsZero()
	if returned {
		title += l.say(" (반환됨)", " (returned)")
		status = l.say("반환됨: 이체 금액이 보낸 쪽으로 되돌아갔습니다.", "Returned: the money has gone back to the sender's side.")
	}
	p, err := newPaper(l, title, r.AsOf)
	if err != nil {
		return nil, err
	}
	p.field(l.say("처리 상태", "Status"), status)
	p.field(l.say("이체 금액", "Amount"), l.money(r.Amount, r.Currency))
	if r.Fee != nil {
		fee := l.money(*r.Fee, r.Currency)
		if returned && *r.Fee > 0 {
			fee += l.say(" (환급됨)", " (refunded)")
		}
		p.field(l.say("수수료", "Fee"), fee)
	}
	p.field(l.say("이체 일시", "Posted at"), zoned(r.PostedAt))
	if returned {
		p.field(l.say("반환 일시", "Returned at"), zoned(r.ReversedAt))
	}
	p.field(l.say("보내는 분", "Sender"), l.party(r.Sender))
	p.field(l.say("출금 계좌", "From account"), l.account(r.Sender))
	p.field(l.say("받는 분", "Recipient"), l.party(r.Recipient))
	p.field(l.say("입금 계좌", "To account"), l.account(r.Recipient))
	p.field(l.say("메모", "Memo"), r.Memo)
	p.field(l.say("이체 번호", "Transfer id"), r.TransferID.String())
	p.field(l.say("발급 일시", "Issued at"), zoned(r.AsOf))
	p.paragraph(faintStyle, l.say("발급 일시를 기준으로 한 내용입니다.", "This is how the transfer stood when the receipt was issued."))
	whose := l.say("받는 분 보관용", "Recipient's copy")
	if r.Role == history.Source {
		whose = l.say("보내는 분 보관용", "Sender's copy")
	}
	return p.finish(join(whose, r.Zone.String()))
}

func (l Language) party(p history.Counterparty) string {
	if p == (history.Counterparty{}) {
		return l.say("당행", "This bank")
	}
	return cmp.Or(p.Name, l.say("(이름 미확인)", "(name not known)"))
}
