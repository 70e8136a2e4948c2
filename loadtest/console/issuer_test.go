package console_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/sandbox"
	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const clientID, clientSecret = "wonjang", "the-clients-secret"

// issuer is a small OpenID Connect provider, which says whatever a test tells it to. As
// strict ones do, it insists on PKCE, and honours each code and each refresh token once.
type issuer struct {
	*httptest.Server
	key ed25519.PrivateKey

	mu     sync.Mutex
	down   bool
	people map[string]jwt.MapClaims // by subject
	atDesk string                   // the subject of whoever signs in next
	asked  url.Values               // by the latest sign-in
	grants map[string]url.Values    // by code or refresh token
}

func newIssuer(t *testing.T) *issuer {
	_, key, _ := ed25519.GenerateKey(nil)
	i := &issuer{key: key, people: map[string]jwt.MapClaims{}, grants: map[string]url.Values{}}
	i.Server = httptest.NewServer(i)
	t.Cleanup(i.Close)
	return i
}

func (i *issuer) change(do func()) {
	i.mu.Lock()
	defer i.mu.Unlock()
	do()
}

// employ returns the subject of a new person, who has used a second factor.
func (i *issuer) employ(name string, groups ...string) string {
	subject := rand.Text()
	i.change(func() {
		i.people[subject] = jwt.MapClaims{"preferred_username": name, "groups": groups, "acr": "gold", "amr": []string{"pwd", "otp"}}
	})
	return subject
}

// claims leaves out those that are changed to nil.
func (i *issuer) claims(subject string, changes jwt.MapClaims) jwt.MapClaims {
	now := time.Now().Unix()
	all := jwt.MapClaims{"iss": i.URL, "sub": subject, "aud": clientID, "iat": now, "exp": now + 3600}
	maps.Copy(all, changes)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	return all
}

func signed(key ed25519.PrivateKey, claims jwt.MapClaims) string {
	token, _ := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims).SignedString(key)
	return token
}

// token returns a person's bearer token, with some claims changed.
func (i *issuer) token(subject string, changes jwt.MapClaims) string {
	all := jwt.MapClaims{}
	i.change(func() { maps.Copy(all, i.people[subject]) })
	maps.Copy(all, changes)
	return signed(i.key, i.claims(subject, all))
}

func (i *issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i.mu.Lock()
	defer i.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	var reply map[string]any
	switch {
	case i.down:
		w.WriteHeader(http.StatusBadGateway)
	case r.URL.Path == "/authorize":
		code := rand.Text()
		i.asked = r.URL.Query()
		i.asked.Set("sub", i.atDesk)
		i.grants[code] = i.asked
		back := url.Values{"code": {code}, "state": {i.asked.Get("state")}, "iss": {i.URL}, "session_state": {"its own"}}
		http.Redirect(w, r, i.asked.Get("redirect_uri")+"?"+back.Encode(), http.StatusFound)
	case r.URL.Path == "/token":
		if reply = i.redeem(r); reply["error"] != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
	case r.URL.Path == "/keys":
		reply = map[string]any{"keys": []any{map[string]string{"kty": "OKP", "crv": "Ed25519", "x": base64.RawURLEncoding.EncodeToString(i.key[32:])}}}
	default:
		reply = map[string]any{
			"issuer": i.URL, "authorization_endpoint": i.URL + "/authorize", "token_endpoint": i.URL + "/token", "jwks_uri": i.URL + "/keys",
			"id_token_signing_alg_values_supported": []string{"EdDSA"},
		}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func (i *issuer) redeem(r *http.Request) map[string]any {
	name := r.FormValue("code") + r.FormValue("refresh_token")
	grant, challenge := i.grants[name], sha256.Sum256([]byte(r.FormValue("code_verifier")))
	delete(i.grants, name)
	person := i.people[grant.Get("sub")]
	_, secret, _ := r.BasicAuth()
	if person == nil || secret != clientSecret || r.FormValue("code") != "" && grant.Get("code_challenge") != base64.RawURLEncoding.EncodeToString(challenge[:]) {
		return map[string]any{"error": "invalid_grant"}
	}
	said, refresh := jwt.MapClaims{"nonce": grant.Get("nonce")}, rand.Text()
	maps.Copy(said, person)
	i.grants[refresh] = grant
	return map[string]any{"access_token": "opaque", "token_type": "Bearer", "refresh_token": refresh, "id_token": signed(i.key, i.claims(grant.Get("sub"), said))}
}

// withProvider returns the bank as seen through one more instance, whose staff sign in through a provider.
func (s scene) withProvider(issuerURL, settings string) scene {
	s.t.Helper()
	address := testbed.FreeAddress(s.t)
	return s.withProviderAt(address, issuerURL, address, settings)
}

// withProviderAt is withProvider at an address. The provider sends browsers back to the instance at front.
func (s scene) withProviderAt(address, issuerURL, front, settings string) scene {
	s.t.Helper()
	at, dir := sandbox.Addresses{Ops: address, WriteMetrics: testbed.FreeAddress(s.t)}, s.t.TempDir()
	file := filepath.Join(dir, "oidc.yaml")
	require.NoError(s.t, os.WriteFile(filepath.Join(dir, "secret"), []byte(clientSecret+"\n"), 0o600))
	require.NoError(s.t, os.WriteFile(file, []byte("issuer: "+issuerURL+`
client_id: wonjang
client_secret_file: secret
api_clients: [wonjang-cli]
roles: {tellers: [operator], managers: [approver, admin], helpdesk: [support]}
`+settings), 0o600))
	s.t.Cleanup(drive.Must(s.AddServiceAt(s.t.Context(), at, sandbox.WriteProgram, "--roles=ops", "--oidc-file", file, "--ops-url", "http://"+front))(s.t).Kill)
	s.Bank = drive.On(s.t, &sandbox.Bank{Config: sandbox.Config{Addresses: at}, Postgres: s.Postgres, Operators: s.Operators})
	return s
}

// comeBackAs signs in at the issuer, and returns the page that the browser is sent back to.
func (d desk) comeBackAs(i *issuer, subject string) page {
	d.t.Helper()
	i.change(func() { i.atDesk = subject })
	return d.get("/console/sign-in/provider?next=/console/jobs")
}

func (s scene) deskOf(i *issuer, subject string) desk {
	s.t.Helper()
	d := s.stranger()
	require.Equal(s.t, "0; url=/console/jobs", d.comeBackAs(i, subject).header.Get("Refresh"))
	return d
}
