package identity

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/platform/configfile"
)

// TokenUse says when operators' own tokens work in a bank that has a provider.
type TokenUse string

// The uses of tokens.
const (
	TokensRefused  TokenUse = "refused"
	TokensWhenDown TokenUse = "when_down" // only while the provider does not answer
	TokensAccepted TokenUse = "accepted"
)

// Settings is the file that describes the provider.
type Settings struct {
	Issuer           string   `yaml:"issuer"`
	ClientID         string   `yaml:"client_id"`
	ClientSecretFile string   `yaml:"client_secret_file"`
	APIClients       []string `yaml:"api_clients"` // the other clients that may bring a person's token to the API
	Scopes           []string `yaml:"scopes"`      // asked for besides openid

	GroupsClaim  string              `yaml:"groups_claim"`
	Roles        map[string][]string `yaml:"roles"` // by group
	RecheckEvery time.Duration       `yaml:"recheck_every"`

	SecondFactor   SecondFactor `yaml:"second_factor"`
	OperatorTokens TokenUse     `yaml:"operator_tokens"`

	ConsoleURL   string `yaml:"-"` // where browsers reach the operators' listener
	clientSecret string
}

// SecondFactor is what a token must say of how its holder signed in. Of each list that is given, it must have one value.
type SecondFactor struct {
	ACR []string `yaml:"acr"`
	AMR []string `yaml:"amr"`
}

// ReadSettings reads and checks the file. The secret is the client's, unless the file names another that holds it.
func ReadSettings(path, consoleURL, secret string, knownRoles []string) (Settings, error) {
	s := Settings{Scopes: []string{"profile"}, GroupsClaim: "groups", RecheckEvery: 15 * time.Minute, OperatorTokens: TokensRefused, clientSecret: secret}
	if err := configfile.ReadYAML(path, &s); err != nil {
		return s, err
	}
	s.ConsoleURL = strings.TrimSuffix(consoleURL, "/")
	return s, errors.Join(s.readSecret(filepath.Dir(path)), s.checkAddresses(), s.checkRoles(knownRoles), s.checkRules())
}

func (s *Settings) readSecret(dir string) error {
	if (s.ClientSecretFile == "") == (s.clientSecret == "") {
		return errors.New("give the client's secret once, in client_secret_file or in WONJANG_OIDC_CLIENT_SECRET")
	}
	if s.clientSecret != "" {
		return nil
	}
	path := s.ClientSecretFile
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	secret, err := configfile.Read(path)
	if err != nil {
		return fmt.Errorf("client_secret_file: %w", err)
	}
	if s.clientSecret = strings.TrimSpace(strings.TrimPrefix(string(secret), "\uFEFF")); s.clientSecret == "" {
		return errors.New("client_secret_file is empty")
	}
	return nil
}

func (s *Settings) checkAddresses() error {
	for _, setting := range []struct{ name, address string }{{"issuer", s.Issuer}, {"--ops-url", s.ConsoleURL}} {
		if !isProtected(setting.address) || strings.ContainsAny(setting.address, "?#@") {
			return fmt.Errorf("%s must be an https URL, or an http one on loopback, with no login, query or fragment", setting.name)
		}
	}
	if strings.Count(s.ConsoleURL, "/") > 2 {
		return errors.New("--ops-url must have no path, as in https://ops.bank.example")
	}
	return nil
}

// isProtected reports whether what is sent to an address is encrypted, or stays on this machine.
func isProtected(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname()) // a name gives the zero address, which is not loopback
	onLoopback := ip.IsLoopback() || parsed.Hostname() == "localhost"
	return parsed.Scheme == "https" || parsed.Scheme == "http" && onLoopback
}

func (s *Settings) checkRoles(known []string) error {
	if len(s.Roles) == 0 {
		return errors.New("roles must give at least one group its roles")
	}
	for group, roles := range s.Roles {
		if len(roles) == 0 || slices.ContainsFunc(roles, func(role string) bool { return !slices.Contains(known, role) }) {
			return fmt.Errorf("roles: the group %q must list one or more of %v", group, known)
		}
	}
	return nil
}

func (s *Settings) checkRules() error {
	if err := problem.OneOf(s.OperatorTokens, []TokenUse{TokensRefused, TokensWhenDown, TokensAccepted}); err != nil {
		return fmt.Errorf("operator_tokens %w", err)
	}
	factors := slices.Concat(s.SecondFactor.ACR, s.SecondFactor.AMR)
	switch {
	case s.ClientID == "":
		return errors.New("client_id is required")
	case s.GroupsClaim == "":
		return errors.New("groups_claim must not be empty")
	case slices.Contains(slices.Concat(s.APIClients, s.Scopes, factors), ""):
		return errors.New("api_clients, scopes and second_factor must list no empty value")
	case s.RecheckEvery < time.Minute || s.RecheckEvery > 8*time.Hour:
		return errors.New("recheck_every must be from 1m to 8h")
	case len(factors) > 0 && s.OperatorTokens == TokensAccepted:
		return errors.New("operator_tokens: accepted would be a way round second_factor; keep tokens for emergencies with when_down")
	}
	return nil
}
