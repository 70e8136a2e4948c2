package simulator

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/deploy/internal/part"
)

const patience, pollEvery, moment = 20 * time.Second, 10 * time.Millisecond, 100 * time.Millisecond

var web = &http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}

// bed is a simulator on real sockets, with a stand-in for the bank.
type bed struct {
	testing.TB
	config Config
	api    *sandboxclient.ClientWithResponses
	stop   func()

	mu        sync.Mutex
	bankDown  bool
	delivered []delivery
}

type delivery struct{ path, body string }

func newBed(t testing.TB, edits ...func(*Config)) *bed {
	t.Helper()
	free := func() string {
		address, err := part.FreeAddress(t.Context())
		require.NoError(t, err)
		return address
	}
	b := &bed{TB: t}
	bank := httptest.NewServer(http.HandlerFunc(b.playBank))
	t.Cleanup(bank.Close)
	b.config = Config{
		Journal: filepath.Join(t.TempDir(), "books"), BankURL: bank.URL, Control: free(), ControlToken: "token",
		Routes:  map[string]Route{Primary: {free(), strings.Repeat("p", 32)}, Alternate: {free(), strings.Repeat("a", 32)}},
		Members: map[string]string{"002": free(), "003": free(), "004": free(), "088": free()},
		Delays:  Delays{Slow: moment, Pending: moment, Return: moment},
	}
	for _, edit := range edits {
		edit(&b.config)
	}
	var err error
	b.api, err = sandboxclient.NewClientWithResponses("http://"+b.config.Control,
		sandboxclient.WithHTTPClient(web), sandboxclient.WithRequestEditorFn(client.Bearer("token")))
	require.NoError(t, err)
	b.start()
	return b
}

func (b *bed) start() {
	ctx, cancel := context.WithCancel(b.Context())
	ended := make(chan error, 1)
	go func() { ended <- Run(ctx, b.config, slog.New(slog.DiscardHandler)) }()
	b.stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(b, <-ended)
	})
	b.Cleanup(b.stop)
	b.await(func() bool {
		reply, err := b.api.GetReadinessWithResponse(ctx)
		return err == nil && reply.StatusCode() == 200
	})
}

func (b *bed) await(reached func() bool) {
	b.Helper()
	for deadline := time.Now().Add(patience); !reached(); time.Sleep(pollEvery) {
		require.True(b, time.Now().Before(deadline), "it never happened")
	}
}

func signature(secret, segment, body string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%s\n%s", segment, body)
	return fmt.Sprintf("%x", mac.Sum(nil))
}

// playBank accepts everything but a credit to account 404.
func (b *bed) playBank(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	body, route := string(raw), path.Base(path.Dir(r.URL.Path))
	assert.Equal(b, signature(b.config.Routes[route].Secret, path.Base(r.URL.Path), body), r.Header.Get("Wonjang-Signature"))
	assert.Equal(b, "application/xml", r.Header.Get("Content-Type"))
	b.mu.Lock()
	defer b.mu.Unlock()
	b.delivered = append(b.delivered, delivery{r.URL.Path, body})
	if b.bankDown {
		w.WriteHeader(503)
		return
	}
	status := "<TxSts>ACSC</TxSts>"
	if textOf(body, "CdtrAcct/Id/Othr/Id") == "404" {
		status = "<TxSts>RJCT</TxSts><StsRsnInf><Rsn><Cd>AC01</Cd></Rsn></StsRsnInf>"
	}
	fmt.Fprint(w, answerXML(textOf(body, "TxId")+textOf(body, "OrgnlTxId"), status))
}

func (b *bed) setBankDown(down bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.bankDown = down
}

func (b *bed) deliveries() []delivery {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.delivered)
}

// textsOf returns the text of each element whose path ends as given.
func textsOf(document, ending string) (texts []string) {
	decoder, at := xml.NewDecoder(strings.NewReader(document)), "/"
	for {
		token, err := decoder.Token()
		if err != nil {
			return texts
		}
		switch token := token.(type) {
		case xml.StartElement:
			at = path.Join(at, token.Name.Local)
		case xml.EndElement:
			at = path.Dir(at)
		case xml.CharData:
			if strings.HasSuffix(at, "/"+ending) {
				texts = append(texts, string(token))
			}
		}
	}
}

func textOf(document, ending string) string { return strings.Join(textsOf(document, ending), " ") }

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text))
	return out.String()
}

func answerXML(reference, status string) string {
	return `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.002.001.10"><FIToFIPmtStsRpt><TxInfAndSts><OrgnlTxId>` +
		escaped(reference) + `</OrgnlTxId>` + status + `</TxInfAndSts></FIToFIPmtStsRpt></Document>`
}

func paymentBy(sendBy time.Time, reference, account string) string {
	day, clock, _ := strings.Cut(sendBy.Format(time.RFC3339Nano), "T")
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.008.001.08"><FIToFICstmrCdtTrf>
<GrpHdr><MsgId>%[1]s</MsgId><CreDtTm>2026-01-01T00:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><SttlmInf><SttlmMtd>CLRG</SttlmMtd></SttlmInf></GrpHdr>
<CdtTrfTxInf><PmtId><EndToEndId>trf_%[1]s</EndToEndId><TxId>%[1]s</TxId></PmtId>
<IntrBkSttlmAmt Ccy="KRW">5000</IntrBkSttlmAmt><IntrBkSttlmDt>%[3]s</IntrBkSttlmDt><SttlmTmReq><RjctTm>%[4]s</RjctTm></SttlmTmReq>
<ChrgBr>SLEV</ChrgBr><Dbtr><Nm>Test</Nm></Dbtr><DbtrAgt><FinInstnId><ClrSysMmbId><MmbId>097</MmbId></ClrSysMmbId></FinInstnId></DbtrAgt>
<CdtrAgt><FinInstnId><ClrSysMmbId><MmbId>088</MmbId></ClrSysMmbId></FinInstnId></CdtrAgt><Cdtr/>
<CdtrAcct><Id><Othr><Id>%[2]s</Id></Othr></Id></CdtrAcct></CdtTrfTxInf></FIToFICstmrCdtTrf></Document>`, escaped(reference), account, day, clock)
}

func paymentXML(reference, account string) string {
	return paymentBy(time.Now().Add(time.Hour), reference, account)
}

func inquiryXML(reference string) string {
	return fmt.Sprintf(`<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.028.001.03"><FIToFIPmtStsReq>
<GrpHdr><MsgId>1</MsgId><CreDtTm>2026-01-01T00:00:00Z</CreDtTm></GrpHdr>
<TxInf><OrgnlEndToEndId>trf_%[1]s</OrgnlEndToEndId><OrgnlTxId>%[1]s</OrgnlTxId></TxInf></FIToFIPmtStsReq></Document>`, escaped(reference))
}

type reply struct {
	status int
	body   string
	err    error
}

// String is the reply in a word or two, such as "RJCT AC01" or "500".
func (r reply) String() string {
	switch {
	case r.err != nil:
		return r.err.Error()
	case r.status != 200:
		return fmt.Sprint(r.status)
	}
	return strings.TrimSpace(textOf(r.body, "TxSts") + " " + textOf(r.body, "Rsn/Cd"))
}

func post(ctx context.Context, url, signature, body string) reply {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return reply{err: err}
	}
	request.Header.Set("Wonjang-Signature", signature)
	answer, err := web.Do(request)
	if err != nil {
		return reply{err: err}
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	return reply{answer.StatusCode, string(text), err}
}

// begin calls a route's or a member's listener. giveUp hangs up, and returns what came of the call.
func (b *bed) begin(where, segment, body string) (done <-chan reply, giveUp func() reply) {
	route, isRoute := b.config.Routes[where]
	if !isRoute {
		route = Route{b.config.Members[where], b.config.Routes[Primary].Secret}
	}
	ctx, cancel := context.WithCancel(b.Context())
	result := make(chan reply, 1)
	go func() {
		defer cancel()
		result <- post(ctx, "http://"+route.Address+"/"+segment, signature(route.Secret, segment, body), body)
	}()
	return result, func() reply { cancel(); return <-result }
}

func (b *bed) call(where, segment, body string) reply {
	done, _ := b.begin(where, segment, body)
	return <-done
}

func (b *bed) pay(where, reference, account string) reply {
	return b.call(where, "payments", paymentXML(reference, account))
}

func (b *bed) inquire(where, reference string) string {
	return b.call(where, "inquiries", inquiryXML(reference)).String()
}

func (b *bed) payments() []sandboxclient.NetworkPayment {
	list, err := b.api.ListNetworkPaymentsWithResponse(b.Context())
	require.NoError(b, err)
	require.NotNil(b, list.JSON200, "%s", list.Body)
	return list.JSON200.Items
}

func (b *bed) payment(reference string) (found sandboxclient.NetworkPayment) {
	for _, p := range b.payments() {
		if p.Reference == reference {
			found = p
		}
	}
	return found
}

func (b *bed) setMode(code, mode string) {
	set, err := b.api.SetBankModeWithResponse(b.Context(), code, sandboxclient.BankMode{Mode: mode})
	require.NoError(b, err)
	require.Equal(b, 200, set.StatusCode(), "%s", set.Body)
}

func (b *bed) credit(credit sandboxclient.NetworkCredit) *sandboxclient.SendNetworkCreditReply {
	sent, err := b.api.SendNetworkCreditWithResponse(b.Context(), credit)
	require.NoError(b, err)
	return sent
}

func (b *bed) statement(route string) string {
	got, err := b.api.GetNetworkStatementWithResponse(b.Context(), &sandboxclient.GetNetworkStatementParams{Route: optional(route)})
	require.NoError(b, err)
	require.Equal(b, 200, got.StatusCode(), "%s", got.Body)
	return string(got.Body)
}
