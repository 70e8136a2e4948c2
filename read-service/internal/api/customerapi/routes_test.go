package customerapi

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/contracts/openapi"
	"github.com/wonjang/wonjang/shared/httpapi/routetest"
)

func TestTheAPIHasTheRoutesOfItsDocument(t *testing.T) {
	assert.Equal(t, routetest.Documented(t, openapi.Read), routetest.Registered(API{}.Register))
}
