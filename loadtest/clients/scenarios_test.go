//go:build clients

package clients_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/contracts/client/writeclient"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const (
	transfers = "/v1/transfers"
	orders    = "/v1/standing-orders"
	sessions  = "/v1/sessions"
)

// impatient has a client make one try, and then say that it does not know.
var impatient = map[string]any{"patience": 1}

var scenarios = map[string]func(scene){
	"lost replies":                     lostReplies,
	"a wait that the bank asks for":    askedToWait,
	"a proxy's word":                   aProxysWord,
	"killed before the bank hears":     func(s scene) { killed(s, false) },
	"killed after the bank has paid":   func(s scene) { killed(s, true) },
	"a step-up refused":                stepUpRefused,
	"a step-up for another payment":    stepUpForAnother,
	"a sign-in refused after a try":    signInRefused,
	"a 202":                            followed,
	"a decline":                        declined,
	"an expired token":                 expiredToken,
	"a standing order":                 standingOrder,
	"the signature vector":             signatureVector,
	"other operations":                 otherOperations,
	"a stream that drops, and is shut": stream,
}

func lostReplies(s scene) {
	s.plan(sessions, loseReply)
	s.plan(transfers, arrive, loseReply, cutReplyShort, replaceReply(http.StatusBadGateway, "<html>"))
	s.expect("Sent; asked 1; saved 0", s.ask(s.sending(300)))
	s.expect("700; asked 0; saved 0", s.do("balance"))
	s.shopHas(300)
	assert.Len(s.t, s.seen(transfers), 5)
	assert.Equal(s.t, 1, s.distinct("Idempotency-Key"))
	assert.Equal(s.t, 1, s.distinct("Transfer-Signature"))
}

// A client's first pause of its own is under a second, and no slow machine can make a wait shorter.
func askedToWait(s scene) {
	s.plan(transfers, refuse(http.StatusTooManyRequests, "rate_limited", ""))
	s.expect("Sent; asked 1; saved 0", s.ask(s.sending(300)))
	tries := s.seen(transfers)
	assert.Greater(s.t, tries[1].at.Sub(tries[0].at), 900*time.Millisecond)
}

func aProxysWord(s scene) {
	s.start(impatient)
	s.plan(transfers, arrive, loseReply)
	s.expect("unresolved; asked 1; saved 1", s.ask(s.sending(300)))
	for _, status := range []int{200, 201, 202, 400, 403, 404, 422, 502, 504} {
		for _, body := range []string{`{"code": "Refused"}`, `null`, `<html>`} {
			s.plan(transfers, replaceReply(status, body))
			require.Equal(s.t, "unresolved; asked 0; saved 1", s.do("resume"), "%d %s", status, body)
			time.Sleep(100 * time.Millisecond) // which keeps within the customer's rate limit
		}
	}
	s.start(map[string]any{"patience": 60_000})
	s.expect("Sent; asked 0; saved 0", s.do("resume"))
	s.shopHas(300)
}

// killed ends the app's process while its signed request is on the road. The customer would now say no, and must not be asked.
func killed(s scene, delivered bool) {
	onTheRoad := make(chan struct{})
	s.plan(transfers, arrive, func(_ http.ResponseWriter, r *http.Request, bank http.Handler) {
		if delivered {
			bank.ServeHTTP(httptest.NewRecorder(), r)
		}
		close(onTheRoad)
		<-s.t.Context().Done()
	})
	s.app.tell(s.t, s.sending(300))
	select {
	case <-onTheRoad:
	case <-time.After(time.Minute):
		require.Fail(s.t, "no signed request came")
	}
	s.app.kill()
	s.shopHas(map[bool]int64{true: 300}[delivered])

	s.expect("started; asked 0; saved 1", s.start(map[string]any{"agree": false}))
	s.expect("Sent; asked 0; saved 0", s.do("resume"))
	s.shopHas(300)
	assert.Equal(s.t, 1, s.distinct("Idempotency-Key"))
}

func stepUpRefused(s scene) {
	s.start(map[string]any{"agree": false})
	command := s.sending(300)
	s.expect("not signed; asked 1; saved 0", s.ask(command))
	assert.Zero(s.t, s.distinct("Transfer-Signature"))
	s.shopHas(0)

	s.start(map[string]any{"agree": true})
	s.expect("Sent; asked 1; saved 0", s.ask(command))
	s.expect("Sent; asked 0; saved 0", s.ask(command))
	s.shopHas(300)
}

func stepUpForAnother(s scene) {
	for _, other := range []string{"transfer.3000.KRW.%s.%s.ab", "transfer.300.USD.%s.%s.ab", "transfer.300.KRW.%s.%s9.ab", "standing_order.300.KRW.%s.%s.ab"} {
		s.plan(transfers, refuse(http.StatusForbidden, "step_up_required", fmt.Sprintf(other, s.shop.BankCode, s.shop.AccountNumber)))
		s.expect("not signed; asked 0; saved 0", s.ask(s.sending(300)))
	}
	assert.Zero(s.t, s.distinct("Transfer-Signature"))
}

// The bank's own refusal says nothing of the money if it answers the sign-in.
func signInRefused(s scene) {
	s.start(impatient)
	s.plan(transfers, arrive, loseReply)
	s.expect("unresolved; asked 1; saved 1", s.ask(s.sending(300)))
	s.start(nil)
	s.plan(sessions, refuse(http.StatusForbidden, "forbidden", ""))
	s.expect("unresolved; asked 0; saved 1", s.do("resume"))
	s.expect("Sent; asked 0; saved 0", s.do("resume"))
	s.shopHas(300)
}

// The network settles a payment to this account 5 s late. Its number is typed as a Korean keyboard might.
func followed(s scene) {
	late := writeclient.Destination{BankCode: "088", AccountNumber: "１１０-555 0004"}
	s.expect("Confirming, do not send again; asked 1; saved 0", s.ask(sendingOf(s.from.Request(late, 300))))
	s.expect("Sent; asked 0; saved 0", s.do("follow"))
	assert.EqualValues(s.t, 700, s.from.Account().LedgerBalance)
}

func declined(s scene) {
	assert.Regexp(s.t, `^refused insufficient_funds Not enough money; asked [01]; saved 0$`, s.ask(s.sending(1001)))
	s.expect("refused invalid_request ; asked 0; saved 0", s.ask(s.sending(0)))
	s.shopHas(0)
}

func expiredToken(s scene) {
	brief := s.NewCustomers(sandboxclient.NewCustomers{TokenTTLSeconds: new(1)})[0]
	drive.Eventually(s.t, func(c *assert.CollectT) {
		assert.Equal(c, "401 token_expired", drive.Result(brief.Write().GetLimitsWithResponse(s.t.Context())))
	})
	s.plan(sessions, replaceReply(http.StatusCreated, `{"token": "`+brief.Token+`", "expires_at": "2999-01-01T00:00:00Z"}`))
	s.start(impatient)
	s.expect("Sent; asked 1; saved 0", s.ask(s.sending(300)))
	assert.Len(s.t, s.seen(sessions), 2)
	assert.Equal(s.t, 1, s.distinct("Idempotency-Key"))
}

func standingOrder(s scene) {
	s.start(impatient)
	s.plan(orders, arrive, loseReply)
	rent := s.from.Order(s.shop.Destination(), 300, 24*time.Hour, "FREQ=MONTHLY")
	s.expect("unresolved; asked 1; saved 1", s.ask(map[string]any{"do": "order", "key": rand.Text(), "request": rent}))
	s.start(map[string]any{"agree": false})
	s.expect("active; asked 0; saved 0", s.do("resume"))

	placed := drive.Must(s.from.Write().ListStandingOrdersWithResponse(s.t.Context(), nil))(s.t).JSON200.Items
	require.Len(s.t, placed, 1)
	assert.Equal(s.t, rent.Rrule, placed[0].Rrule)
}

// The tour opens and closes a pot, searches the history, fetches a receipt as PDF, and signs out.
func otherOperations(s scene) {
	s.expect("Sent; asked 1; saved 0", s.ask(s.sending(100)))
	lunch := s.from.Request(s.shop.Destination(), 300)
	lunch.Memo = "점심 & 100%+"
	s.expect("Sent; asked 0; saved 0", s.ask(sendingOf(lunch)))
	s.expect("여행 closed 300 %PDF; asked 0; saved 0", s.do("tour"))
	s.expect("Sent; asked 0; saved 0", s.ask(s.sending(100)))
	assert.Len(s.t, s.seen(sessions), 2)
}
