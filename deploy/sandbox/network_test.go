package sandbox

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/shared/httpapi"
)

const returnedPayment = `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:pacs.008.001.08"><FIToFICstmrCdtTrf><CdtTrfTxInf>
<PmtId><EndToEndId>trf_1</EndToEndId><TxId>r</TxId></PmtId><IntrBkSttlmAmt Ccy="KRW">5000</IntrBkSttlmAmt>
<IntrBkSttlmDt>2999-01-01</IntrBkSttlmDt><SttlmTmReq><RjctTm>00:00:00Z</RjctTm></SttlmTmReq>
<CdtrAgt><FinInstnId><ClrSysMmbId><MmbId>088</MmbId></ClrSysMmbId></FinInstnId></CdtrAgt>
<CdtrAcct><Id><Othr><Id>0006</Id></Othr></Id></CdtrAcct></CdtTrfTxInf></FIToFICstmrCdtTrf></Document>`

// startOnlyNetwork starts the simulator's process, with no bank to answer it.
func startOnlyNetwork(t *testing.T, config Config) (*Bank, NetworkFile) {
	t.Helper()
	b := &Bank{Config: config}
	require.NoError(t, os.MkdirAll(b.path("logs"), 0o700))
	require.NoError(t, b.startNetwork(t.Context()))
	t.Cleanup(b.Network.Kill)
	text, err := os.ReadFile(b.networkFilePath())
	require.NoError(t, err)
	assert.Contains(t, string(text), "finality_window: 10s")
	var file NetworkFile
	require.NoError(t, yaml.Unmarshal(text, &file))
	return b, file
}

func payAsTheFileSays(t *testing.T, b *Bank, route *NetworkRoute, code string) error {
	t.Helper()
	secret, err := os.ReadFile(b.path("network", route.SecretFile))
	require.NoError(t, err)
	mac := hmac.New(sha256.New, []byte(strings.TrimSpace(string(secret))))
	fmt.Fprint(mac, "payments\n", returnedPayment)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, route.InstitutionURLs[code]+"/payments", strings.NewReader(returnedPayment))
	require.NoError(t, err)
	request.Header.Set("Wonjang-Signature", fmt.Sprintf("%x", mac.Sum(nil)))
	reply, err := toNetwork.Do(request)
	if err != nil {
		return err
	}
	assert.Equal(t, 200, reply.StatusCode)
	return reply.Body.Close()
}

func askSandbox(t *testing.T, b *Bank, method, path, body string) string {
	t.Helper()
	app := httpapi.New(httpapi.Config{Log: slog.New(slog.DiscardHandler), Budget: time.Minute})
	b.Register(app)
	request := httptest.NewRequestWithContext(t.Context(), method, "/sandbox/network"+path, strings.NewReader(body))
	request.Host = "127.0.0.1:8090"
	reply, err := app.Test(request, -1)
	require.NoError(t, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	return fmt.Sprintf("%d %s %s", reply.StatusCode, reply.Header.Get("Content-Type"), text)
}

func TestNetworkPart(t *testing.T) {
	t.Parallel()
	config := Config{Dir: t.TempDir(), ProgramsDir: t.TempDir(), EditNetwork: func(file *NetworkFile) { file.Pool = 3 }}
	printed, err := exec.CommandContext(t.Context(), "go", "build", "-o", config.ProgramsDir, "../cmd/wonjang-sandbox").CombinedOutput()
	require.NoError(t, err, "%s", printed)

	b, file := startOnlyNetwork(t, config)
	assert.Equal(t, 3, file.Pool)
	assert.Equal(t, map[string]*NetworkInstitution{"004": {Alternate: "alternate"}}, file.Institutions)
	assert.Len(t, file.Routes["primary"].InstitutionURLs, 22)
	assert.GreaterOrEqual(t, len(b.RouteSecret("primary")), 32)
	assert.NotEqual(t, b.RouteSecret("primary"), b.RouteSecret("alternate"))

	assert.Regexp(t, `^200 application/json.*"items":\[\]`, askSandbox(t, b, "GET", "/payments", ""))
	assert.Regexp(t, `(?s)^200 application/xml.*097-alternate`, askSandbox(t, b, "GET", "/statement?route=alternate", ""))
	assert.Regexp(t, `^400 application/problem.*"field":"mode"`, askSandbox(t, b, "PUT", "/banks/088", `{"mode": "fast"}`))
	assert.Regexp(t, `^200 `, askSandbox(t, b, "PUT", "/banks/020", `{"mode": "refuse"}`))
	require.NoError(t, b.SetBankMode(t.Context(), "002", "normal"))
	require.ErrorContains(t, b.SetBankMode(t.Context(), "999", "normal"), "member bank")
	result, err := b.SendCredit(t.Context(), sandboxclient.NetworkCredit{AccountNumber: "1", Amount: 1, Reference: "c"})
	require.NoError(t, err)
	assert.Equal(t, "PDNG", result.Status)

	require.NoError(t, payAsTheFileSays(t, b, file.Routes["primary"], "002"))
	b.Network.Kill()
	assert.Regexp(t, `^503 `, askSandbox(t, b, "GET", "/payments", ""))

	again, file := startOnlyNetwork(t, config)
	assert.Equal(t, b.RouteSecret("primary"), again.RouteSecret("primary"))
	require.ErrorIs(t, payAsTheFileSays(t, again, file.Routes["primary"], "020"), syscall.ECONNREFUSED)
	require.Eventually(t, func() bool {
		payments, err := again.NetworkPayments(t.Context())
		return err == nil && len(payments) == 1 && payments[0].Returned
	}, 20*time.Second, 50*time.Millisecond)
	statement, err := again.NetworkStatement(t.Context(), "primary")
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(string(statement), "<Ntry>"))
}
