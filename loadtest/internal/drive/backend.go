package drive

import (
	"crypto/rand"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
)

// NewBackEnd returns a back end that two operators have registered.
func (b Bank) NewBackEnd(scopes ...string) client.BackEnd {
	b.t.Helper()
	key, _ := NewKey(b.t)
	return Must(b.AddBackEnd(b.t.Context(), "system-"+rand.Text()[:8], key, scopes...))(b.t)
}

// OpsAs returns the operator API with a new token of a back end.
func (b Bank) OpsAs(backEnd client.BackEnd) *opsclient.ClientWithResponses {
	b.t.Helper()
	return b.OpsWith(Must(backEnd.SignIn(b.t.Context()))(b.t).AccessToken)
}
