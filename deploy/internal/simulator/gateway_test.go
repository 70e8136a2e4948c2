package simulator

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

func TestLastFourDigits(t *testing.T) {
	t.Parallel()
	const silence = "context canceled"
	for _, row := range []struct {
		ending, answer, inquiry string
		settled                 int
		returned                bool
	}{
		{"0001", "RJCT AC01", "RJCT AC01", 0, false},
		{"0002", silence, "ACSC", 1, false},
		{"0003", silence, "RJCT AG09", 0, false},
		{"0004", "PDNG", "ACSC", 1, false},
		{"0005", "connection reset", "ACSC", 1, false},
		{"0006", "ACSC", "ACSC", 1, true},
		{"0007", "500", "ACSC", 1, false},
		{"0008", silence, "RJCT AG09", 1, false},
		{"0009", "ACSC", "ACSC", 1, false},
	} {
		for where, route := range map[string]string{"088": Primary, Primary: Primary, Alternate: Alternate} {
			t.Run(row.ending+" at "+where, func(t *testing.T) {
				t.Parallel()
				b := newBed(t)
				done, giveUp := b.begin(where, "payments", paymentXML("r", "110"+row.ending))
				want := sandboxclient.NetworkPayment{
					TransferID: "trf_r", Reference: "r", Amount: 5000, Route: route, BankCode: "088",
					TimesReceived: 1, TimesSettled: row.settled, Settled: row.settled > 0, Returned: row.returned,
				}
				b.await(func() bool { return b.payment("r") == want })
				assert.Equal(t, row.inquiry, b.inquire(where, "r"))
				if row.answer == silence {
					require.ErrorIs(t, giveUp().err, context.Canceled)
				} else {
					assert.Contains(t, (<-done).String(), row.answer)
				}
				assert.Equal(t, want, b.payment("r"), "an inquiry changes nothing")
				if row.returned {
					b.await(func() bool { return len(b.deliveries()) > 0 })
					assert.Equal(t, "/network/v1/routes/"+route+"/returns", b.deliveries()[0].path)
				}
			})
		}
	}
}

func TestPendingAndReturnWaitTheirTime(t *testing.T) {
	t.Parallel()
	b := newBed(t, func(c *Config) { c.Delays.Pending, c.Delays.Return = time.Hour, time.Hour })
	b.pay("088", "pending", "0004")
	b.pay("088", "returning", "0006")
	assert.Equal(t, "PDNG", b.inquire("088", "pending"))
	assert.False(t, b.payment("pending").Settled)
	assert.False(t, b.payment("returning").Returned)
}

func TestInquiryFindsOnlyWhatItsRouteCarried(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	assert.Equal(t, "r", textOf(b.pay("088", "r", "12").body, "OrgnlTxId"))
	assert.Equal(t, "ACSC", b.inquire(Primary, "r"))
	assert.Equal(t, "RJCT AG09", b.inquire(Alternate, "r"))
	assert.Equal(t, "RJCT AG09", b.inquire(Primary, "other"))
	assert.Len(t, b.payments(), 1)
}

func TestLateArrivalIsNotProcessed(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	// The clock's face misleads in both: only the offset tells late from early.
	late := time.Now().Add(-time.Millisecond).In(time.FixedZone("", 14*3600))
	early := time.Now().Add(time.Minute).In(time.FixedZone("", -12*3600))
	assert.Equal(t, "RJCT TM01", b.call("088", "payments", paymentBy(late, "late", "1234")).String())
	assert.Equal(t, "RJCT TM01", b.inquire("088", "late"))
	assert.False(t, b.payment("late").Settled)

	assert.Equal(t, "ACSC", b.call("088", "payments", paymentBy(early, "early", "1234")).String())
	assert.Equal(t, "RJCT TM01", b.call("088", "payments", paymentBy(late, "early", "1234")).String())
	assert.Equal(t, "ACSC", b.inquire("088", "early"), "a late copy does not undo a settlement")
}

func TestOtherCurrencyIsRejected(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	dollars := strings.Replace(paymentXML("r", "1234"), `"KRW">5000`, `"USD">50.25`, 1)
	assert.Equal(t, "RJCT AM03", b.call("088", "payments", dollars).String())
	assert.False(t, b.payment("r").Settled)
}

func TestResendIsPaidAgain(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	for range 2 {
		assert.Equal(t, "ACSC", b.pay("088", "r", "1234").String())
	}
	require.Len(t, b.payments(), 1)
	assert.Equal(t, 2, b.payment("r").TimesReceived)
	assert.Equal(t, 2, b.payment("r").TimesSettled)
	assert.Equal(t, "r r", textOf(b.statement(Primary), "Refs/TxId"))
}

const recipient = `{"bank_code": "088", "account_number": "1234"}`

func everyCall() map[string]string {
	return map[string]string{"payments": paymentXML("r", "1234"), "inquiries": inquiryXML("r"), "recipient-checks": recipient}
}

func TestRecipientChecks(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	assert.JSONEq(t, `{"holder_name": "시험 고객"}`, b.call("088", "recipient-checks", recipient).body)
	assert.Equal(t, 404, b.call("088", "recipient-checks", strings.Replace(recipient, "1234", "550001", 1)).status)
	for _, bad := range []string{"", "{}", "[", `{"bank_code": "088"}`} {
		assert.Equal(t, 400, b.call("088", "recipient-checks", bad).status, bad)
	}
}

func TestBadSignatureIsRefused(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	secret := b.config.Routes[Primary].Secret
	for segment, body := range everyCall() {
		for why, wrong := range map[string]string{
			"none":          "",
			"another route": signature(b.config.Routes[Alternate].Secret, segment, body),
			"another path":  signature(secret, "credits", body),
			"another body":  signature(secret, segment, body+" "),
		} {
			assert.Equal(t, 401, post(t.Context(), "http://"+b.config.Members["088"]+"/"+segment, wrong, body).status, "%s: %s", segment, why)
		}
	}
	assert.Empty(t, b.payments())
}

func TestRefusingBank(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	require.ErrorIs(t, b.pay("002", "r", "1234").err, syscall.ECONNREFUSED)
	require.ErrorIs(t, b.pay("004", "r", "1234").err, syscall.ECONNREFUSED)
	assert.Equal(t, "ACSC", b.pay(Alternate, "r", "1234").String())

	kept, err := new(net.Dialer).DialContext(t.Context(), "tcp", b.config.Members["088"])
	require.NoError(t, err)
	defer kept.Close()
	require.NoError(t, kept.SetDeadline(time.Now().Add(patience)))
	fmt.Fprint(kept, "GET / HTTP/1.1\r\nHost: test\r\n\r\n")
	_, err = kept.Read(make([]byte, 1))
	require.NoError(t, err)

	for range 2 {
		b.setMode("088", "refuse")
	}
	_, err = io.ReadAll(kept)
	require.NoError(t, err, "an open connection is closed")
	require.ErrorIs(t, b.pay("088", "s", "1234").err, syscall.ECONNREFUSED)
	for range 2 {
		b.setMode("088", "normal")
	}
	assert.Equal(t, "ACSC", b.pay("088", "s", "1234").String())
}

func TestHangingBank(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	for segment, body := range everyCall() {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", b.config.Members["003"])
		require.NoError(t, err)
		fmt.Fprintf(conn, "POST /%s HTTP/1.1\r\nHost: test\r\nWonjang-Signature: %s\r\nContent-Length: %d\r\n\r\n%s",
			segment, signature(b.config.Routes[Primary].Secret, segment, body), len(body), body)
		require.NoError(t, conn.SetDeadline(time.Now().Add(moment)))
		_, err = conn.Read(make([]byte, 1))
		require.ErrorContains(t, err, "timeout", segment)

		require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
		require.NoError(t, conn.(*net.TCPConn).CloseWrite())
		answer, err := io.ReadAll(conn)
		require.ErrorIs(t, err, syscall.ECONNRESET, "it lets go when the caller does")
		assert.Empty(t, answer)
		require.NoError(t, conn.Close())
	}
	assert.Empty(t, b.payments())
	b.setMode("003", "normal")
	assert.Equal(t, "ACSC", b.pay("003", "r", "1234").String())
}

func TestSlowBankAnswersLate(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	b.setMode("088", "slow")
	for segment, body := range everyCall() {
		asked := time.Now()
		assert.Equal(t, 200, b.call("088", segment, body).status, segment)
		assert.GreaterOrEqual(t, time.Since(asked), moment, segment)
	}
}

func TestSlowBankRecordsAtOnce(t *testing.T) {
	t.Parallel()
	b := newBed(t, func(c *Config) { c.Delays.Slow = time.Hour })
	b.setMode("088", "slow")
	_, giveUp := b.begin("088", "payments", paymentXML("r", "1234"))
	b.await(func() bool { return b.payment("r").Settled })
	require.ErrorIs(t, giveUp().err, context.Canceled)
}

func TestAnInquiryCanBeRefusedWhileItsPaymentStands(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	assert.Contains(t, b.pay("088", "evaded", "0011").String(), "500")
	b.pay("088", "plain", "1234")
	assert.True(t, b.payment("evaded").Settled)
	assert.Equal(t, []string{"RJCT FF01", "RJCT NARR"}, []string{b.inquire("088", "evaded"), b.inquire("088", "evaded")})

	b.setMode("088", "refuse_inquiries")
	assert.Equal(t, "RJCT AB05", b.inquire("088", "plain"))
	assert.Equal(t, "pacs.028.001.03", textOf(b.call("088", "inquiries", inquiryXML("plain")).body, "OrgnlMsgNmId"))
	b.setMode("088", "normal")
	assert.Equal(t, "ACSC", b.inquire("088", "plain"))
}

func TestOneReferenceOnTwoDatesIsTwoCredits(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	for _, date := range []string{"2026-03-04", "2026-03-05", "2026-03-05", ""} {
		b.credit(sandboxclient.NetworkCredit{AccountNumber: "1", Amount: 5, Reference: "r", SettlementDate: date})
	}
	assert.Equal(t, "2026-03-04", textOf(b.deliveries()[3].body, "IntrBkSttlmDt"), "with no date, it repeats the first")
	assert.Equal(t, []string{"r", "r"}, textsOf(b.statement(Primary), "TxId"))
}
