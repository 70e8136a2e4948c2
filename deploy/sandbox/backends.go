package sandbox

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/client"
	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/contracts/client/sandboxclient"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
)

const backEndsFile = "services.json"

var (
	wantedBackEnds = []sandboxclient.Service{
		{Name: "everything", Scopes: []string{"customers", "ledger:read", "ledger:post", "ledger:debit_customers"}},
		{Name: "ledger-reader", Scopes: []string{"ledger:read"}},
	}

	errNameTaken = errors.New("a back end has had that name")
)

func (b *Bank) getServices(c *fiber.Ctx) error {
	backEnds, err := b.BackEnds(c.UserContext())
	if err != nil {
		return problem.New(problem.Unavailable, "unavailable", "The bank did not do its part: "+err.Error())
	}
	return httpapi.Send(c, fiber.StatusOK, sandboxclient.Services{Items: backEnds})
}

// BackEnds returns the sandbox's back ends, each with a new token. It registers one when
// it is first asked for, and registers another in its place if someone has revoked it.
func (b *Bank) BackEnds(ctx context.Context) ([]sandboxclient.Service, error) {
	b.backEndsMu.Lock()
	defer b.backEndsMu.Unlock()
	var kept []sandboxclient.Service
	if err := b.load(backEndsFile, &kept); errors.Is(err, fs.ErrNotExist) {
		kept = slices.Clone(wantedBackEnds)
	} else if err != nil {
		return nil, err
	}
	signedIn := slices.Clone(kept)
	for i := range kept {
		token, err := b.signInAs(ctx, kept[i])
		if refusal, refused := errors.AsType[*client.Problem](err); kept[i].ClientID == "" || refused && refusal.Code == "invalid_client" {
			if kept[i], err = b.register(ctx, wantedBackEnds[i]); err != nil {
				return nil, err
			}
			if err := b.save(backEndsFile, kept); err != nil {
				return nil, err
			}
			token, err = b.signInAs(ctx, kept[i])
		}
		if err != nil {
			return nil, err
		}
		signedIn[i] = kept[i]
		signedIn[i].Token = token
	}
	return signedIn, nil
}

func (b *Bank) signInAs(ctx context.Context, service sandboxclient.Service) (string, error) {
	block, _ := pem.Decode([]byte(service.PrivateKeyPem))
	if block == nil {
		return "", fmt.Errorf("%s has no key for %s", b.path(backEndsFile), service.Name)
	}
	key, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	if err != nil {
		return "", err
	}
	token, err := b.backEnd(service.ClientID, key).SignIn(ctx)
	return token.AccessToken, err
}

// register gives the wanted back end a key and an id. A name is never given twice, so one that is taken gains a suffix.
func (b *Bank) register(ctx context.Context, wanted sandboxclient.Service) (sandboxclient.Service, error) {
	key, privatePEM, err := newKey()
	if err != nil {
		return wanted, err
	}
	added, err := b.AddBackEnd(ctx, wanted.Name, key, wanted.Scopes...)
	if errors.Is(err, errNameTaken) {
		wanted.Name += "-" + rand.Text()[:6]
		added, err = b.AddBackEnd(ctx, wanted.Name, key, wanted.Scopes...)
	}
	if err != nil {
		return wanted, fmt.Errorf("register back end %s: %w", wanted.Name, err)
	}
	wanted.ClientID, wanted.PrivateKeyPem = added.ClientID, privatePEM
	return wanted, nil
}

// AddBackEnd has one operator ask for a back end, and a second approve.
func (b *Bank) AddBackEnd(ctx context.Context, name string, key crypto.Signer, scopes ...string) (none client.BackEnd, err error) {
	wanted := opsclient.NewService{Name: name}
	if wanted.PublicKeyPem, err = PublicPEM(key); err != nil {
		return none, err
	}
	for _, scope := range scopes {
		wanted.Scopes = append(wanted.Scopes, opsclient.Scope(scope))
	}
	requested, err := b.ops(0).CreateServiceWithResponse(ctx, wanted)
	if err == nil && requested.StatusCode() == http.StatusConflict {
		return none, errNameTaken
	}
	if err := expect(202, requested, err); err != nil {
		return none, err
	}
	approved, err := b.ops(1).ApproveWithResponse(ctx, requested.JSON202.ApprovalID)
	if err := expect(200, approved, err); err != nil {
		return none, err
	}
	return b.backEnd(approved.JSON200.ClientID, key), nil
}

func (b *Bank) backEnd(clientID string, key crypto.PrivateKey) client.BackEnd {
	return client.BackEnd{OpsURL: "http://" + b.Addresses.Ops, ClientID: clientID, Key: key, HTTP: web}
}
