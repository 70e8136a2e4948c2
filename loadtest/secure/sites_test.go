package secure_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

var keyFiles = []string{
	"keys/token-signing.pem", "keys/token-public.pem", "keys/seal-signing.pem", "keys/seal-public.pem", "keys/audit.key",
	"network/network.yaml", "network/primary.secret", "network/alternate.secret", "push.secret",
}

// sites is a bank with both services at each of two sites. The far one is behind TLS.
type sites struct {
	drive.Bank
	t *testing.T
	// The folders of files. Commands change the master, and the gateways read the bank's own.
	master, near, far string
	writers           []*sandbox.Part
	front             balancer
	web               *http.Client

	first, renewed    identity
	farListeners      []string
	farWrite, farRead string // the addresses of their metrics
	authorities       string // the write services' SSL_CERT_FILE
	gatewayIdentity   *atomic.Pointer[identity]
}

func newSites(t *testing.T) sites {
	s := sites{t: t, first: newCertificate(t, 24*time.Hour), renewed: newCertificate(t, 48*time.Hour), gatewayIdentity: new(atomic.Pointer[identity])}
	s.gatewayIdentity.Store(new(s.first))

	s.Bank = drive.On(t, testbed.NewBank(t, func(file *sandbox.NetworkFile) {
		for _, route := range file.Routes { // so that a slow machine leaves no payment unknown
			route.GatewayTimeout, route.CallTimeout, route.FinalityWindow = 10*time.Second, 15*time.Second, time.Minute
		}
		urls := file.Routes["primary"].InstitutionURLs
		urls["088"] = s.secureGateway(urls["088"])
	}))
	s.master = s.Dir
	s.master, s.near, s.far = s.copyOfFiles(), s.copyOfFiles(), s.copyOfFiles()
	s.authorities = filepath.Join(s.near, "authorities.pem")
	s.replace(s.authorities, s.first.cert)
	s.replace(filepath.Join(s.far, "tls.crt"), s.first.cert)
	s.replace(filepath.Join(s.far, "tls.key"), s.first.key)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(string(s.first.cert) + string(s.renewed.cert)))
	s.web = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 16}}
	t.Cleanup(s.web.CloseIdleConnections)

	s.RestartWith(s.WriteService, s.settingsAt(s.near, sandbox.WriteProgram)...)
	s.RestartWith(s.ReadService, s.settingsAt(s.near, sandbox.ReadProgram)...)
	for range 6 {
		s.farListeners = append(s.farListeners, testbed.FreeAddress(t))
	}
	at := s.farListeners
	s.farWrite, s.farRead = at[3], at[5]
	s.writers = []*sandbox.Part{s.WriteService, s.startFar(sandbox.WriteProgram, at[3], "--listen", at[0], "--ops-listen", at[1], "--network-listen", at[2])}
	s.startFar(sandbox.ReadProgram, at[5], "--listen", at[4])
	s.front = balancer{s.web, []map[string]string{
		{"write": "http://" + s.Addresses.Write, "read": "http://" + s.Addresses.Read, "network": "http://" + s.Addresses.Network},
		{"write": "https://" + at[0], "read": "https://" + at[4], "network": "https://" + at[2]},
	}}
	return s
}

// secureGateway puts TLS before a gateway. It keeps no connection, so each call meets its certificate of the moment.
func (s sites) secureGateway(plain string) string {
	server := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(drive.Must(url.Parse(plain))(s.t)))
	server.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return s.gatewayIdentity.Load().server, nil }}
	server.Config.SetKeepAlivesEnabled(false)
	server.StartTLS()
	s.t.Cleanup(server.Close)
	return server.URL
}

func (s sites) settingsAt(dir, program string) []string {
	if program == sandbox.ReadProgram {
		return []string{"WONJANG_TOKEN_PUBLIC_KEY=" + filepath.Join(dir, "keys", "token-public.pem")}
	}
	return []string{
		"WONJANG_KEYS_DIR=" + filepath.Join(dir, "keys"), "WONJANG_NETWORK_FILE=" + filepath.Join(dir, "network", "network.yaml"),
		"WONJANG_PUSH_SECRET_FILE=" + filepath.Join(dir, "push.secret"), "SSL_CERT_FILE=" + s.authorities,
	}
}

func (s sites) startFar(program, metrics string, flags ...string) *sandbox.Part {
	service := drive.Must(s.AddService(s.t.Context(), program))(s.t)
	plain := service.Command
	service.Command = func() *exec.Cmd {
		cmd := plain()
		cmd.Args = append(append(cmd.Args, flags...), "--metrics-listen", metrics, "--tls-cert", filepath.Join(s.far, "tls.crt"), "--tls-key", filepath.Join(s.far, "tls.key"))
		return cmd
	}
	service.Ready = readyOverTLS(s.web, metrics)
	s.RestartWith(service, s.settingsAt(s.far, program)...)
	return service
}

func readyOverTLS(web *http.Client, metrics string) func(context.Context) error {
	return func(ctx context.Context) error {
		if said := call(ctx, web, "https://"+metrics+"/readyz", "", ""); !strings.HasPrefix(said, "200") {
			return fmt.Errorf("/readyz: %s", said)
		}
		return nil
	}
}

func (s sites) copyOfFiles() string {
	dir := s.t.TempDir()
	s.give(dir)
	return dir
}

// give copies the master's files to a folder.
func (s sites) give(dir string) {
	for _, file := range keyFiles {
		s.replace(filepath.Join(dir, file), drive.Must(os.ReadFile(filepath.Join(s.master, file)))(s.t))
	}
}

func (s sites) replace(path string, text []byte) {
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(s.t, os.WriteFile(path+".new", text, 0o600))
	require.NoError(s.t, os.Rename(path+".new", path))
}

// run runs a command of the write service on the master's files.
func (s sites) run(args ...string) (said string, ok bool) {
	command := s.Command(s.t.Context(), sandbox.WriteProgram, args...)
	command.Env = append(command.Env, s.settingsAt(s.master, sandbox.WriteProgram)...)
	printed, err := command.CombinedOutput()
	return string(printed), err == nil
}

func (s sites) succeeds(args ...string) string {
	said, ok := s.run(args...)
	assert.True(s.t, ok, "%v: %s", args, said)
	return said
}

func (s sites) refused(args ...string) string {
	said, ok := s.run(append([]string{"keys"}, args...)...)
	assert.False(s.t, ok, "%v: %s", args, said)
	return said
}

func (s sites) together(names []string, do func(name string) string) []string {
	var running sync.WaitGroup
	said := make([]string, len(names))
	for i, name := range names {
		running.Go(func() { said[i] = do(name) })
	}
	running.Wait()
	require.False(s.t, s.t.Failed())
	return said
}

func (s sites) steps(step string, names ...string) []string {
	return s.together(names, func(name string) string { return s.succeeds("keys", step, name) })
}

// awaitLoaded waits until a number of the four processes have the master's token keys.
func (s sites) awaitLoaded(count string) {
	drive.Eventually(s.t, func(c *assert.CollectT) {
		said, _ := s.run("keys", "show")
		assert.Regexp(c, `(?m)^token .* `+count+`$`, said)
	})
}

func (s sites) awaitMetric(address, line string) {
	drive.Eventually(s.t, func(c *assert.CollectT) {
		assert.Contains(c, call(s.t.Context(), s.web, "https://"+address+"/metrics", "", ""), line+"\n")
	})
}

func (s sites) exec(sql string) { drive.Must(s.Ledger().Exec(s.t.Context(), sql))(s.t) }

func (s sites) await(query string) {
	ledger := s.Ledger()
	drive.Eventually(s.t, func(c *assert.CollectT) {
		var holds bool
		require.NoError(c, ledger.QueryRow(s.t.Context(), query).Scan(&holds))
		assert.True(c, holds, query)
	})
}

// seal returns once all that has been committed is under a checkpoint.
func (s sites) seal() {
	written := drive.Column[string](s.Bank, `SELECT max(written_by)::text FROM audit_events`)[0]
	s.await(`WITH hastened AS (UPDATE jobs SET due_at = now() WHERE name = 'seal')
		SELECT coalesce(max((statement::json ->> 'to')::bigint), 0) > ` + written + ` FROM checkpoints`)
}

func (s sites) connect(address string) *tls.Conn {
	dialer := tls.Dialer{Config: s.web.Transport.(*http.Transport).TLSClientConfig}
	conn := drive.Must(dialer.DialContext(s.t.Context(), "tcp", address))(s.t).(*tls.Conn)
	s.t.Cleanup(func() { _ = conn.Close() })
	s.askOver(conn) // or a listener would soon give up waiting for its first request
	return conn
}

// askOver returns the status of a request on a connection.
func (s sites) askOver(conn net.Conn) string {
	drive.Must(io.WriteString(conn, "GET /healthz HTTP/1.1\r\nHost: bank\r\n\r\n"))(s.t)
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(s.t, err)
	require.NoError(s.t, reply.Body.Close())
	return reply.Status
}

// signInToConsole returns a function that gets a page in that session.
func (s sites) signInToConsole() func(path string) string {
	browser := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Jar: drive.Must(cookiejar.New(nil))(s.t)}
	ask := func(method, path string, form url.Values) string {
		request := drive.Must(http.NewRequestWithContext(s.t.Context(), method, "http://"+s.Addresses.Ops+path, strings.NewReader(form.Encode())))(s.t)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		reply, err := browser.Do(request)
		require.NoError(s.t, err)
		defer reply.Body.Close()
		require.Equal(s.t, http.StatusOK, reply.StatusCode)
		return string(drive.Must(io.ReadAll(reply.Body))(s.t))
	}
	csrf := regexp.MustCompile(`name="csrf" value="(\w+)"`).FindStringSubmatch(ask(http.MethodGet, "/console/sign-in", nil))
	require.NotNil(s.t, csrf)
	ask(http.MethodPost, "/console/sign-in", url.Values{"csrf": {csrf[1]}, "token": {s.Operators[drive.Support].Token}})
	return func(path string) string { return ask(http.MethodGet, path, nil) }
}
