package rotation

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
	"github.com/wonjang/wonjang/write-service/internal/interbank/networkfile"
)

// nobody is the account that a gateway is asked about. Any answer will do, and "no such account" too.
const nobody = "0000000000"

// othersWithin is how long a route's other addresses have to answer, after the first.
const othersWithin = 2 * time.Second

// checkGatewayAccepts objects unless a route's gateway answers a recipient check that is signed with
// a key. It would refuse payments otherwise, and each would be UNKNOWN.
func (r Rotation) checkGatewayAccepts(ctx context.Context, key keyfile.Key) error {
	name, isRoute := strings.CutPrefix(r.File.Name, networkfile.KeyPrefix)
	if !isRoute {
		return nil
	}
	network, route := *r.Network, r.Network.Routes[name]
	route.Secrets, network.Routes = keyfile.Fixed(key), maps.Clone(network.Routes)
	network.Routes[name] = route
	opened, err := networkfile.Connectors()[route.Connector](&network, name)
	if err != nil {
		return err
	}
	namer, canAsk := opened.(connector.HolderNamer)
	if !canAsk {
		return object("this route has no harmless call with which to try the key %s on its gateway", key)
	}
	byEndpoint := map[string]connector.Call{}
	for _, code := range slices.Sorted(maps.Keys(network.Institutions)) {
		if slices.Contains(network.Institutions[code].Routes(), name) {
			call := namer.NameHolder(transfer.Destination{BankCode: code, AccountNumber: nobody})
			byEndpoint[call.Endpoint] = call
		}
	}
	ctx, cancel := context.WithTimeout(ctx, route.CallTimeout)
	defer cancel()
	return tryAll(ctx, key, byEndpoint)
}

// tryAll lets some of a route's addresses be silent, since a bank that is down must not hold a rotation up.
func tryAll(ctx context.Context, key keyfile.Key, calls map[string]connector.Call) error {
	type answer struct {
		endpoint string
		connector.Reply
	}
	answers := make(chan answer, len(calls))
	for endpoint, call := range calls {
		go func() { answers <- answer{endpoint, call.Send(ctx)} }()
	}
	var enough <-chan time.Time // is set once any address has accepted the key
	for range len(calls) {
		select {
		case <-enough:
			return nil
		case a := <-answers:
			if a.HTTPStatus == http.StatusUnauthorized {
				return object("the gateway does not accept the key %s yet: %s answers 401", key, a.endpoint)
			}
			if enough == nil && (a.Kind == rail.Settled || a.Kind == rail.Rejected) {
				enough = time.After(othersWithin)
			}
		}
	}
	if enough == nil && len(calls) > 0 {
		return object("the gateway did not answer a recipient check, so it may not accept the key %s", key)
	}
	return nil
}
