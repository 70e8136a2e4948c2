package routing

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/configfile"
)

const minSecret = 32

// Load reads a network file and its routes' secrets. With no path, the bank
// knows the built-in institutions and has no route to any.
func Load(path string) (*Network, error) {
	n := &Network{
		Currency: money.KRW, Institutions: map[string]Institution{},
		Bulkhead:  Bulkhead{Pool: 64, Queue: 256},
		Breaker:   Breaker{Failures: 20, CoolDown: 10 * time.Second},
		Inquiries: Inquiries{FirstPause: 500 * time.Millisecond, LongestPause: time.Minute, Tries: 100, AlertAfter: 10 * time.Minute},
	}
	if path != "" {
		if err := n.read(path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	n.complete()
	if faults := n.faults(); len(faults) > 0 {
		return nil, fmt.Errorf("%s:\n%w", path, errors.Join(faults...))
	}
	return n, nil
}

func (n *Network) read(path string) (err error) {
	if err := configfile.ReadYAML(path, n); err != nil {
		return err
	}
	if len(n.Routes) == 0 {
		return errors.New("routes: there must be at least one")
	}
	for _, name := range slices.Sorted(maps.Keys(n.Routes)) {
		route := n.Routes[name]
		if route.Secret, err = readSecret(filepath.Dir(path), route.SecretFile); err != nil {
			return fmt.Errorf("routes.%s.secret_file: %w", name, err)
		}
		n.Routes[name] = route
	}
	return nil
}

func readSecret(dir, path string) ([]byte, error) {
	if path == "" {
		return nil, errors.New("is required")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	secret, err := configfile.ReadSecret(path)
	if err != nil {
		return nil, err
	}
	// Anything else, such as UTF-16, would sign with bytes that the gateway does not have.
	if len(secret) < minSecret || bytes.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, fmt.Errorf("%s must hold %d or more ASCII characters, with no spaces", path, minSecret)
	}
	return secret, nil
}

// complete adds the built-in institutions, and gives each the file's defaults.
func (n *Network) complete() {
	institutions := map[string]Institution{}
	for code := range builtIn {
		institutions[code] = Institution{}
	}
	maps.Copy(institutions, n.Institutions)
	for code, i := range institutions {
		i.Name, i.Route = cmp.Or(i.Name, builtIn[code]), cmp.Or(i.Route, n.DefaultRoute)
		i.Pool, i.Queue = cmp.Or(i.Pool, n.Pool), cmp.Or(i.Queue, n.Queue)
		institutions[code] = i
	}
	n.Institutions = institutions
	for name, route := range n.Routes {
		route.NotFound = cmp.Or(route.NotFound, Fail)
		route.Statements.Grace = cmp.Or(route.Statements.Grace, route.FinalityWindow)
		n.Routes[name] = route
	}
}
