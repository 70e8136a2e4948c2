package simulator

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
)

// Samples returns what a simulator writes for awkward text, by message. It is
// exported because the test bed imports this package, so only an external test
// can import the test bed.
func Samples(t *testing.T) map[string][]string {
	const awkward = `<a> & "😀" ]]>`
	b := newBed(t)
	empty := b.statement(Alternate)
	samples := map[string][]string{
		"pacs.002.001.10": {
			b.pay("088", awkward, "0006").body,
			b.pay("088", "rejected", "0001").body,
			b.pay("088", "pending", "0004").body,
			b.call("088", "inquiries", inquiryXML(awkward+"?")).body,
		},
		// The tests' own messages, so that the simulator is not tried on a dialect.
		"pacs.008.001.08": {paymentXML(awkward, "1234")},
		"pacs.028.001.03": {inquiryXML(awkward)},
	}
	require.NotNil(t, b.credit(sandboxclient.NetworkCredit{AccountNumber: "1", Amount: 1, Reference: "plain"}).JSON200)
	require.NotNil(t, b.credit(sandboxclient.NetworkCredit{
		AccountNumber: strings.Repeat("9", 34), Amount: 1<<53 - 1, Reference: awkward,
		SenderName: awkward + "\x01\n\uFFFF", Memo: strings.Repeat("😀", 138) + "<&",
	}).JSON200)
	b.await(func() bool { return len(b.deliveries()) == 3 })
	for _, d := range b.deliveries() {
		message := "pacs.008.001.08"
		if strings.HasSuffix(d.path, "/returns") {
			message = "pacs.004.001.09"
			require.Equal(t, awkward, textOf(d.body, "OrgnlTxId"))
			require.Equal(t, "5000", textOf(d.body, "RtrdIntrBkSttlmAmt"))
		}
		samples[message] = append(samples[message], d.body)
	}
	samples["camt.053.001.08"] = []string{empty, b.statement(Primary)}
	return samples
}
