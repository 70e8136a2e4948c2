package staff

import (
	"context"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

func (s Services) requestBackEnd(ctx context.Context, act audit.Act, r Request[opsmodel.NewService]) (opsmodel.Approval, error) {
	var checks problem.Checks
	checks.Field("name", operator.CheckName(r.Body.Name))
	scopes, err := backend.ScopesAmong(r.Body.Scopes, backend.Scopes)
	checks.Field("scopes", err)
	key, err := backend.ParsePublicKey(r.Body.PublicKeyPEM)
	checks.Field("public_key_pem", err)
	reason := optionalReason(&checks, r.Body.Reason)
	if err := checks.Err(); err != nil {
		return opsmodel.Approval{}, err
	}
	return s.storeRequest(ctx, act, r.Key, approval.Request{
		Kind: approval.BackEnd, Reason: reason, Access: approval.Access{Name: r.Body.Name, Scopes: scopes, BackEndKey: key},
	})
}

// requestBackEndKey copies the back end's name and scopes into the request, so that its approver sees what the key would open.
func (s Services) requestBackEndKey(ctx context.Context, act audit.Act, r Request[opsmodel.NewServiceKey]) (opsmodel.Approval, error) {
	var checks problem.Checks
	key, err := backend.ParsePublicKey(r.Body.PublicKeyPEM)
	checks.Field("public_key_pem", err)
	reason := optionalReason(&checks, r.Body.Reason)
	if err := checks.Err(); err != nil {
		return opsmodel.Approval{}, err
	}
	owner, err := s.BackEnds.Find(ctx, id.BackEnd(act.Object.ID))
	if err != nil {
		return opsmodel.Approval{}, err
	}
	return s.storeRequest(ctx, act, r.Key, approval.Request{
		Kind: approval.BackEndKey, Reason: reason, Access: approval.Access{BackEnd: owner.ID, Name: owner.Name, Scopes: owner.Scopes, BackEndKey: key},
	})
}

// removeBackEndKey takes the key as its body.
func (s Services) removeBackEndKey(ctx context.Context, act audit.Act, r Request[id.BackEndKey]) (opsmodel.Service, error) {
	changed, err := s.BackEnds.RemoveKey(ctx, act, id.BackEnd(act.Object.ID), r.Body)
	return backEndView(changed), err
}

func (s Services) revokeBackEnd(ctx context.Context, act audit.Act, _ Request[None]) (opsmodel.Service, error) {
	revoked, err := s.BackEnds.Revoke(ctx, act, id.BackEnd(act.Object.ID))
	return backEndView(revoked), err
}

func (s Services) getBackEnd(ctx context.Context, _ operator.Operator, wanted id.BackEnd) (opsmodel.Service, error) {
	found, err := s.BackEnds.Find(ctx, wanted)
	return backEndView(found), err
}

func (s Services) listBackEnds(ctx context.Context, _ operator.Operator, wanted Selection[None, id.BackEnd]) (Page[opsmodel.Service, id.BackEnd], error) {
	return pageByID(wanted,
		func(before id.BackEnd, limit int) ([]backend.BackEnd, error) {
			return s.BackEnds.List(ctx, before, limit)
		},
		func(b backend.BackEnd) (id.BackEnd, opsmodel.Service) { return b.ID, backEndView(b) })
}

func backEndView(b backend.BackEnd) opsmodel.Service {
	view := opsmodel.Service{ClientID: b.ID, Name: b.Name, Scopes: b.Scopes, RegisteredAt: b.RegisteredAt, Revoked: b.Revoked(), RevokedAt: b.RevokedAt}
	for _, k := range b.Keys {
		if !k.Approved() {
			view.PendingApprovalIDs = append(view.PendingApprovalIDs, id.Approval(k.ID))
			continue
		}
		view.Keys = append(view.Keys, opsmodel.ServiceKey{
			KeyID: k.ID, KeyType: k.Public.Type(), KeySHA256: k.Public.Fingerprint(), AddedAt: k.AddedAt, LastUsedAt: k.LastUsedAt, RemovedAt: k.RemovedAt,
		})
		if k.LastUsedAt.After(view.LastUsedAt) {
			view.LastUsedAt = k.LastUsedAt
		}
	}
	return view
}

// describeBackEnd adds to the view of a request for a back end, or for a key of one.
func describeBackEnd(view *opsmodel.Approval, a approval.Approval) {
	key := backend.PublicKey(a.Access.BackEndKey)
	view.ClientID, view.Scopes, view.KeyType, view.KeySHA256 = a.Access.BackEnd, a.Access.Scopes, key.Type(), key.Fingerprint()
	if a.Status == approval.Approved {
		view.KeyID = id.BackEndKey(a.ID)
		if a.Kind == approval.BackEnd {
			view.ClientID = id.BackEnd(a.ID)
		}
	}
}
