package reconcile_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// gateway passes a route's calls on to the simulator, and gives statements of the test's own making.
type gateway struct {
	mu       sync.Mutex
	entries  map[string][]string // by day
	payments [][]byte

	honoursSince, refusesSince bool // with neither, it gives the whole day whatever is asked
}

func (g *gateway) standIn(t *testing.T, route *sandbox.NetworkRoute) {
	t.Helper()
	onward := httputil.NewSingleHostReverseProxy(drive.Must(url.Parse(route.URL))(t))
	onward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/statements" {
			var wanted struct {
				Date  string
				Since time.Time
			}
			if json.Unmarshal(body, &wanted) != nil || g.refusesSince && !wanted.Since.IsZero() {
				w.WriteHeader(http.StatusBadRequest)
			} else {
				_, _ = io.WriteString(w, g.statement(wanted.Date, wanted.Since))
			}
			return
		}
		g.mu.Lock()
		g.payments = append(g.payments, body)
		g.mu.Unlock()
		r.Body = io.NopCloser(bytes.NewReader(body))
		onward.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	g.entries, route.URL, route.Statements.UploadOnly = map[string][]string{}, server.URL, false
}

func (g *gateway) book(day string, entries ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.entries[day] = append(g.entries[day], entries...)
}

func (g *gateway) statement(day string, since time.Time) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	from, entries := day+"T00:00:00+09:00", g.entries[day]
	if g.honoursSince && !since.IsZero() {
		from = since.In(seoul).Format(time.RFC3339)
		entries = slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
			_, at, _ := strings.Cut(entry, "<DtTm>")
			return at < from
		})
	}
	return camt(fmt.Sprintf(`<CreDtTm>%s</CreDtTm><FrToDt><FrDtTm>%s</FrDtTm><ToDtTm>%sT23:59:59+09:00</ToDtTm></FrToDt>`,
		time.Now().Format(time.RFC3339Nano), from, day), strings.ReplaceAll(strings.Join(entries, ""), today(0), day))
}

// uetrOf returns the UETR that the bank gave a payment.
func (g *gateway) uetrOf(t *testing.T, paid sent) string {
	t.Helper()
	g.mu.Lock()
	defer g.mu.Unlock()
	found := regexp.MustCompile(paid.reference + `</TxId><UETR>(.*?)<`).FindSubmatch(bytes.Join(g.payments, nil))
	require.NotNil(t, found, "the payment has no UETR")
	return string(found[1])
}

// today is the day in Seoul, or one some days from it.
func today(days int) string { return time.Now().In(seoul).AddDate(0, 0, days).Format(time.DateOnly) }

func camt(parts ...string) string {
	return `<Document><BkToCstmrStmt><Stmt>` + strings.Join(parts, "") + `</Stmt></BkToCstmrStmt></Document>`
}

const (
	booked   = `<Sts>BOOK</Sts>`
	reversal = `<RvslInd>true</RvslInd>` + booked
)

func entry(references string, amount int64, marks string) string {
	return fmt.Sprintf(`<Ntry><Amt Ccy="KRW">%d</Amt><CdtDbtInd>%s</CdtDbtInd>%s<BookgDt><Dt>%s</Dt></BookgDt>
		<NtryDtls><TxDtls><Refs>%s</Refs></TxDtls></NtryDtls></Ntry>`, max(amount, -amount), map[bool]string{true: "DBIT", false: "CRDT"}[amount < 0], marks, today(0), references)
}

func tag(name, text string) string { return "<" + name + ">" + text + "</" + name + ">" }

func (t sent) debit(marks string) string { return entry(tag("TxId", t.reference), -t.amount, marks) }

func (t sent) undone() string { return entry(tag("TxId", t.reference), t.amount, reversal) }

// deliver sends the bank a credit or a return, and returns what its receipt says of the one transaction.
func (s scene) deliver(resource, kind, content string) string {
	s.t.Helper()
	message := `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:` + kind + `">` + content + `</Document>`
	mac := hmac.New(sha256.New, []byte(s.RouteSecret("alternate")))
	mac.Write([]byte(resource + "\n" + message))
	request := drive.Must(http.NewRequestWithContext(s.t.Context(), http.MethodPost,
		fmt.Sprintf("http://%s/network/v1/routes/%s/%s", s.Addresses.Network, s.route, resource), strings.NewReader(message)))(s.t)
	request.Header.Set("Wonjang-Signature", fmt.Sprintf("%x", mac.Sum(nil)))
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(s.t, err)
	defer reply.Body.Close()
	return regexp.MustCompile(`(?s).*<TxInfAndSts>|</TxInfAndSts>.*`).ReplaceAllString(string(drive.Must(io.ReadAll(reply.Body))(s.t)), "")
}

func (s scene) credit(references, day string, amount int64) {
	s.t.Helper()
	bank := func(code string) string { return tag("FinInstnId", tag("ClrSysMmbId", tag("MmbId", code))) }
	require.Contains(s.t, s.deliver("credits", "pacs.008.001.08", tag("FIToFICstmrCdtTrf", tag("CdtTrfTxInf",
		tag("PmtId", references)+fmt.Sprintf(`<IntrBkSttlmAmt Ccy="KRW">%d</IntrBkSttlmAmt>`, amount)+tag("IntrBkSttlmDt", day)+
			tag("DbtrAgt", bank("088"))+tag("CdtrAgt", bank("097"))+tag("CdtrAcct", tag("Id", tag("Othr", tag("Id", s.payer.AccountNumber))))))), "ACSC")
}

// giveBack returns a payment of 1,000 won.
func (s scene) giveBack(references string) string {
	s.t.Helper()
	return s.deliver("returns", "pacs.004.001.09", tag("PmtRtr", tag("TxInf", references+`<RtrdIntrBkSttlmAmt Ccy="KRW">1000</RtrdIntrBkSttlmAmt>`)))
}
