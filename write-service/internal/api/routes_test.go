package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/shared/httpapi/routetest"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi"
	"github.com/wonjang/wonjang/write-service/internal/api/ledgerapi"
	"github.com/wonjang/wonjang/write-service/internal/api/networkapi"
	"github.com/wonjang/wonjang/write-service/internal/api/opsapi"
)

func TestEachAPIHasTheRoutesOfItsDocument(t *testing.T) {
	assert.Equal(t, routetest.Documented(t, openapi.Write), routetest.Registered(customerapi.API{}.Register))
	assert.Equal(t, routetest.Documented(t, openapi.Network), routetest.Registered(networkapi.API{}.Register))
	assert.Equal(t, routetest.Documented(t, openapi.Ops), routetest.Registered(opsapi.API{}.Register))
	assert.Equal(t, routetest.Documented(t, openapi.Ledger), routetest.Registered(ledgerapi.API{}.Register))
}
