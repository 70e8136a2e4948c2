//go:build browser

package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestAClaimIsFollowedToItsEndInABrowser(t *testing.T) {
	s := shared(t)
	ops, ctx, maker := s.Ops(drive.Maker), t.Context(), s.window()
	maker.signIn(s.Operators[drive.Maker].Token)
	for language, says := range map[string]struct{ withdrawn, unpaid, counted, closed, back, taken, refused string }{
		"en": {"The reversal was withdrawn", "Won, not repaid", "won, not repaid", "could not get the money back", "back in your account", "taken from your account", "The account was closed"},
		"ko": {"취소 요청이 철회됨", "반환 동의, 미회수", "동의 후 미회수", "돌려받지 못한 채", "다시 입금", "고객님 계좌에서 출금", "해지된 계좌였습니다"},
	} {
		payer, shop, in := s.named("홍길동", 500_000), s.named("김가게", 0), "lang="+language
		paid := payer.Pay(shop, 120_000).TransferID
		claim := drive.Must(payer.Write().OpenClaimWithResponse(ctx, paid, writeclient.NewClaim{Reason: "Wrong number"}))(t).JSON201.ClaimID
		require.Equal(t, "200", drive.Result(ops.AttachEvidenceWithResponse(ctx, claim, opsclient.Note{Note: "One digit differs"})))
		require.Equal(t, "200", drive.Result(ops.RecordVerdictWithResponse(ctx, claim, opsclient.Verdict{Verdict: "won", DecidedBy: "recipient", Note: "By telephone"})))
		page := "/console/transfers/" + paid + "?" + in

		maker.open(page)
		maker.answer("withdraw_request")
		maker.open("/console/overview?" + in)
		assert.Contains(t, maker.text("#queue-claims"), says.counted)
		maker.follow(click("#queue-claims"))
		assert.Regexp(t, says.unpaid+" "+says.withdrawn, maker.text(`#claims tr:has([title="`+paid+`"])`))
		maker.photographTwice("claims-not-repaid-" + language)
		maker.open(page)
		maker.answer("ask_again", "reason", "They agree again")
		maker.answer("close_claim", "note", "They have moved away")
		assert.Contains(t, maker.text("#tell-"+language), says.closed)
		maker.photographTwice("claim-unrecovered-" + language)

		again := drive.Must(ops.RequestReversalWithResponse(ctx, paid, &opsclient.RequestReversalParams{IdempotencyKey: paid}, opsclient.Reversal{Reason: "They are back"}))(t)
		require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).ApproveWithResponse(ctx, again.JSON202.ApprovalID)))
		maker.open(page)
		assert.Contains(t, maker.text("#tell-"+language), says.back)
		assert.Contains(t, maker.text("#tell-recipient-"+language), says.taken)
		assert.NotContains(t, maker.text("#tell-recipient-"+language), says.back)

		require.Equal(t, "200", drive.Result(ops.CloseAccountWithResponse(ctx, shop.AccountID)))
		s.salary(shop.AccountNumber)
		maker.open("/console/transfers?q=" + shop.AccountNumber + "&" + in)
		assert.Regexp(t, "Hanbit Ltd.*2,500,000.*"+says.refused, maker.text("#refused-credits tbody"))
		maker.photographTwice("refused-credit-" + language)
	}
}

func TestTickedReviewsAreDecidedInABrowser(t *testing.T) {
	s := shared(t)
	w := s.window()
	w.signIn(s.Operators[drive.Maker].Token)
	for language, says := range map[string]struct{ total, approved, rejected string }{
		"en": {"^Reviews to decide ?3 Total ?6,000 KRW$", "Approved: 2 of 3. Not trf_", "Rejected: 1 of 1."},
		"ko": {"^심사할 건수 ?3 합계 ?6,000원$", "승인했습니다: 3건 중 2건. trf_", "거절했습니다: 1건 중 1건."},
	} {
		payer, shop := s.suspect(s.named("홍길동", 100_000)), s.named("김가게", 0)
		var transfers []string
		for amount := int64(1000); amount <= 4000; amount += 1000 {
			transfers = append(transfers, send(payer, shop.Destination(), amount, ""))
		}
		tick := func(transfer string) step {
			return click(`[value="` + s.reviewOf(transfer).String() + `"][type=checkbox]`)
		}
		w.open("/console/reviews?lang=" + language)
		assert.Contains(t, run(w, chromedp.Evaluate[string](`document.getElementById("all-ticked").href`)), s.reviewOf(transfers[3]).String())
		w.do(tick(transfers[0]), tick(transfers[1]), tick(transfers[2]))
		w.photographTwice("reviews-ticked-" + language)
		w.follow(click("#ticked button"))
		assert.Regexp(t, says.total, w.text("#chosen"))
		assert.Regexp(t, "홍길동.*김가게", w.text("#chosen-reviews tbody"))
		w.photographTwice("reviews-chosen-" + language)

		require.Equal(t, "200", drive.Result(s.Ops(drive.Checker).RejectReviewWithResponse(t.Context(), s.reviewOf(transfers[1]).String())))
		w.follow(click(`form[action$="/pass_reviews"] [type=submit]`))

		assert.Contains(t, w.text("[role=status]"), says.approved)
		w.photographTwice("reviews-decided-" + language)
		assert.EqualValues(t, 4000, shop.Account().LedgerBalance)
		w.open("/console/reviews")
		w.follow(tick(transfers[3]), click("#ticked button"))
		w.follow(click(`form[action$="/fail_reviews"] [type=submit]`))
		assert.Equal(t, says.rejected, w.text("[role=status]"))
		assert.Equal(t, "FAILED", s.transfer(drive.Maker, transfers[3]).Status)
	}
}
