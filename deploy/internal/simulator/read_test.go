package simulator

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// nested returns a payment that is so many elements deep.
func nested(depth int) string {
	return strings.Replace(paymentXML("r", "1234"), "</Document>", strings.Repeat("<a>", depth-1)+strings.Repeat("</a>", depth-1)+"</Document>", 1)
}

func padded(size int) string {
	good := paymentXML("r", "1234")
	return good + strings.Repeat(" ", size-len(good))
}

func unreadablePayments() map[string]string {
	good := paymentXML("r", "1234")
	with := func(pattern, replacement string) string {
		return regexp.MustCompile("(?s)"+pattern).ReplaceAllString(good, replacement)
	}
	return map[string]string{
		"empty":            "",
		"JSON":             "{}",
		"cut short":        strings.TrimSuffix(good, "</Document>"),
		"crossed tags":     with("</Dbtr>", "</Cdtr>"),
		"text after":       good + "x",
		"end tag after":    good + "</a>",
		"two documents":    good + `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.008.001.08"/>`,
		"two transactions": with("<CdtTrfTxInf>.*</CdtTrfTxInf>", "$0$0"),
		"no transaction":   with("<CdtTrfTxInf>.*</CdtTrfTxInf>", ""),
		"another version":  with("008.001.08", "008.001.02"),
		"an inquiry":       inquiryXML("r"),
		"DOCTYPE":          with("<Document", `<!DOCTYPE Document [<!ENTITY a "b">]>$0`),
		"unknown entity":   with("Test", "&a;"),
		"bad UTF-8":        with("Test", "\xff"),
		"another encoding": with("UTF-8", "EUC-KR"),
		"just too deep":    nested(33),
		"far too deep":     nested(9000),
		"no reference":     with("<TxId>r</TxId>", ""),
		"long reference":   paymentXML(strings.Repeat("r", 36), "1234"),
		"no account":       paymentXML("r", ""),
		"bad bank":         with(">088<", ">88<"),
		"no send-by":       with("<SttlmTmReq>.*</SttlmTmReq>", ""),
		"no offset":        with("<RjctTm>.*</RjctTm>", "<RjctTm>23:59:59</RjctTm>"),
		"zero":             with(">5000<", ">0<"),
		"negative":         with(">5000<", ">-1<"),
		"part of a won":    with(">5000<", ">1.5<"),
		"overflow":         with(">5000<", ">9223372036854775808<"),
	}
}

func TestUnreadableMessagesMoveNothing(t *testing.T) {
	t.Parallel()
	b := newBed(t)
	for why, body := range unreadablePayments() {
		got := b.call("088", "payments", body)
		assert.Equal(t, 400, got.status, why)
		assert.Contains(t, got.body, `"invalid_request"`, why)
	}
	assert.Equal(t, 413, b.call("088", "payments", padded(64<<10+1)).status)
	assert.Equal(t, 400, b.call("088", "inquiries", paymentXML("r", "1234")).status)
	assert.Equal(t, 400, b.call("088", "inquiries", inquiryXML("")).status)
	assert.Empty(t, b.payments())
}

func TestReadablePayments(t *testing.T) {
	t.Parallel()
	good := paymentXML("r", "1234")
	for why, body := range map[string]string{
		"deepest":         nested(32),
		"largest":         padded(64 << 10),
		"byte order mark": "\uFEFF" + good,
		"empty fraction":  strings.Replace(good, ">5000<", "> 5000.00 <", 1),
		"prefixes":        strings.Replace(regexp.MustCompile(`<(/?)([A-Z])`).ReplaceAllString(good, "<${1}p:$2"), "xmlns=", "xmlns:p=", 1),
	} {
		o, err := readPayment([]byte(body))
		require.NoError(t, err, why)
		assert.Equal(t, transfer{Reference: "r", EndToEndID: "trf_r", Bank: "088", Account: "1234", Amount: 5000}, o.transfer, why)
	}
}

func TestAnswerMustBeFinalAndAboutTheMessage(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", answerXML("r", ""), answerXML("r", "<TxSts>PDNG</TxSts>"), answerXML("other", "<TxSts>ACSC</TxSts>")} {
		_, err := readAnswer([]byte(body), "r")
		assert.Error(t, err, body)
	}
}

// Whatever is read must be fit to book, and to name in an answer.
func FuzzRead(f *testing.F) {
	for _, seed := range unreadablePayments() {
		if len(seed) < 2000 {
			f.Add([]byte(seed))
		}
	}
	f.Add([]byte(paymentXML("<&😀", "0001")))
	f.Add([]byte(answerXML("r", "<TxSts>ACSC</TxSts>")))
	f.Fuzz(func(t *testing.T, body []byte) {
		answerable := func(reference, endToEndID string) {
			v, err := readAnswer(writeStatus(reference, endToEndID, notFound), reference)
			require.NoError(t, err)
			require.Equal(t, notFound, v)
		}
		if o, err := readPayment(body); err == nil {
			require.True(t, o.Amount > 0 || o.currency != currency)
			require.NotEmpty(t, fateOf(o, o.sendBy))
			answerable(o.Reference, o.EndToEndID)
		}
		if q, err := readInquiry(body); err == nil {
			answerable(q.Reference, q.EndToEndID)
		}
		if v, err := readAnswer(body, "r"); err == nil {
			require.Contains(t, []string{"ACSC", "RJCT"}, v.Status)
		}
	})
}
