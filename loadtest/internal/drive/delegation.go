package drive

import (
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/contracts/client/writeclient"
)

// LetView lets another customer see the customer's account, and returns the function that ends that.
func (c Customer) LetView(delegate *Customer) (revoke func()) {
	t := c.bank.t
	t.Helper()
	terms := writeclient.Terms{CustomerID: delegate.CustomerID, Access: "view"}
	granted := Must(c.Write().GrantDelegationWithResponse(t.Context(), c.AccountID, nil, terms))(t)
	if asked := granted.ApplicationProblemJSON403; asked != nil {
		signed := &writeclient.GrantDelegationParams{DelegationSignature: new(Must(c.Device().Sign(asked.ToSign))(t))}
		granted = Must(c.Write().GrantDelegationWithResponse(t.Context(), c.AccountID, signed, terms))(t)
	}
	require.NotNil(t, granted.JSON201, "%s", granted.Body)
	return func() {
		t.Helper()
		require.Less(t, Must(c.Write().RevokeDelegationWithResponse(t.Context(), c.AccountID, granted.JSON201.DelegationID))(t).StatusCode(), 300)
	}
}
