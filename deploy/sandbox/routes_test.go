package sandbox

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/shared/httpapi/routetest"
)

func TestTheAPIHasTheRoutesOfItsDocument(t *testing.T) {
	// The pages are no part of the API, and what is forwarded to another server is matched by a wildcard.
	notOwn := func(route string) bool {
		return !strings.Contains(route, " /sandbox/") || strings.Contains(route, " /sandbox/forward/") || strings.Contains(route, " /sandbox/network/")
	}
	documented, registered := routetest.Documented(t, openapi.Sandbox), routetest.Registered(new(Bank).Register)
	assert.Equal(t, slices.DeleteFunc(documented, notOwn), slices.DeleteFunc(registered, notOwn))
}
