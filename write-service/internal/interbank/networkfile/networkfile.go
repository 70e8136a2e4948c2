// Package networkfile reads the network file, with its routes' secrets, and makes each
// route's connector. The settings and their checks are in package routing.
package networkfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/interbank/iso20022"
	"github.com/wonjang/wonjang/write-service/internal/platform/configfile"
)

const (
	defaultConnector = "iso20022"
	minSecretLength  = 32
	// KeyPrefix and a route's name make the name of its secrets.
	KeyPrefix = "route/"
)

// A file saved in another encoding would sign with bytes that the gateway does not have.
var secretFormat = keyfile.Line(fmt.Sprintf("must hold %d or more ASCII characters, with no spaces", minSecretLength), func(secret string) bool {
	return len(secret) >= minSecretLength && !strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' })
})

// Connectors returns the connectors that a route's "connector" setting can name. A new one is added here.
func Connectors() map[string]connector.Opener {
	return map[string]connector.Opener{defaultConnector: iso20022.Open}
}

// Load reads and checks a network file, whose routes may use any of the known connectors.
// With no path, the bank knows the built-in institutions and has no route to any.
func Load(path string, known map[string]connector.Opener) (*routing.Network, connector.ByRoute, error) {
	network := routing.Defaults()
	if path != "" {
		if err := read(path, network); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	network.CompleteInstitutions()
	connectors, err := openConnectors(network, known)
	if err == nil { // the checks depend on what each connector can do
		err = network.Check()
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s:\n%w", path, err)
	}
	return network, connectors, nil
}

func read(path string, into *routing.Network) (err error) {
	if err := configfile.ReadYAML(path, into); err != nil {
		return err
	}
	if len(into.Routes) == 0 {
		return errors.New("routes: there must be at least one")
	}
	for _, name := range into.RouteNames() {
		route := into.Routes[name]
		if route.SecretFile == "" {
			continue // a connector that needs a secret says so
		}
		secretPath := route.SecretFile
		if !filepath.IsAbs(secretPath) {
			secretPath = filepath.Join(filepath.Dir(path), secretPath)
		}
		if route.Secrets, err = keyfile.Open(KeyPrefix+name, secretPath, secretFormat); err != nil {
			return fmt.Errorf("routes.%s.secret_file: %w", name, err)
		}
		into.Routes[name] = route
	}
	return nil
}

// SecretFiles returns the secrets of a network that Load has read, a file for each route that has one.
func SecretFiles(network *routing.Network) (files []*keyfile.File) {
	for _, name := range network.RouteNames() {
		if file, has := network.Routes[name].Secrets.(*keyfile.File); has {
			files = append(files, file)
		}
	}
	return files
}

// openConnectors makes each route's connector, and completes the route with what it can do.
func openConnectors(network *routing.Network, known map[string]connector.Opener) (_ connector.ByRoute, faults error) {
	connectors := connector.ByRoute{}
	for _, name := range network.RouteNames() {
		route := network.Routes[name]
		route.Connector = cmp.Or(route.Connector, defaultConnector)
		open, found := known[route.Connector]
		if !found {
			choices := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
			faults = errors.Join(faults, fmt.Errorf("routes.%s.connector: %q is not among the connectors: %s", name, route.Connector, choices))
			continue
		}
		opened, err := open(network, name)
		if err != nil {
			faults = errors.Join(faults, err)
			continue
		}
		connectors[name], network.Routes[name] = opened, route.Completed(connector.AbilitiesOf(opened))
	}
	return connectors, faults
}
