package staff

import (
	"context"
	"errors"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/correction"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
)

// enrolDevice enrols a brand-new customer's first device at once, and asks a second operator about any other.
func (s Services) enrolDevice(ctx context.Context, act audit.Act, r Request[opsmodel.NewDevice]) (result DoneOrRequested[opsmodel.Device], err error) {
	wanted, reason, err := s.readNewDevice(ctx, act, r)
	if err != nil {
		return result, err
	}
	enrol := &onboarding.EnrolFirstDevice{Act: act, NewDevice: wanted}

	// A repeat gets the same device id, and so the same key.
	key := Key{Text: correction.InternalKey(enrol.ID), OnReplay: r.Key.OnReplay}
	requestedBefore, err := s.Requests.HasKey(ctx, id.Operator(act.Actor), key.Text)
	if err != nil {
		return result, err
	}
	if !requestedBefore {
		device, err := s.enrolFirstDevice(ctx, enrol)
		if !errors.Is(err, onboarding.ErrNotBrandNew) {
			return DoneOrRequested[opsmodel.Device]{Done: &device}, err
		}
	}
	result.Requested, err = s.storeRequest(ctx, act, key, approval.Request{
		Kind: approval.Device, Reason: reason,
		Access: approval.Access{Customer: enrol.Customer, Key: enrol.Key, StepUpKey: enrol.StepUpKey, Label: enrol.Label},
	})
	return result, err
}

// readNewDevice checks a request for a device, and gives the device its id.
func (s Services) readNewDevice(ctx context.Context, act audit.Act, r Request[opsmodel.NewDevice]) (wanted onboarding.NewDevice, reason string, err error) {
	var checks problem.Checks
	wanted = onboarding.NewDevice{
		Customer: id.Customer(act.Object.ID), Enrolment: customer.ParseEnrolment(&checks, r.Body.PublicKeyPEM, r.Body.StepUpPublicKeyPEM, r.Body.Label),
	}
	reason = optionalReason(&checks, r.Body.Reason)
	if err := checks.Err(); err != nil {
		return wanted, "", err
	}
	wanted.ID, err = idToCreate(ctx, s.Pool, act, r.Key, id.New[id.Device]())
	return wanted, reason, err
}

func (s Services) enrolFirstDevice(ctx context.Context, enrol *onboarding.EnrolFirstDevice) (view opsmodel.Device, err error) {
	if enrol.Awaited, err = s.Requests.AwaitsCredit(ctx, enrol.Customer); err != nil {
		return view, err
	}
	device, err := groupcommit.Do(ctx, s.Committer, enrol)
	if err != nil {
		return view, err
	}
	return s.viewDevice(ctx, device)
}

// revokeDevice takes the device's owner as its body, and so does retireDevice.
func (s Services) revokeDevice(ctx context.Context, act audit.Act, r Request[id.Customer]) (opsmodel.Device, error) {
	return s.revoke(ctx, &onboarding.RevokeDevice{Act: act, Customer: r.Body, ID: id.Device(act.Object.ID)})
}

func (s Services) retireDevice(ctx context.Context, act audit.Act, r Request[id.Customer]) (opsmodel.Device, error) {
	return s.revoke(ctx, &onboarding.RevokeDevice{Act: act, Customer: r.Body, ID: id.Device(act.Object.ID), Replaced: true})
}

// revoke ends a device's access, and then whatever each revoked device had started.
func (s Services) revoke(ctx context.Context, revoke *onboarding.RevokeDevice) (opsmodel.Device, error) {
	revoked, err := groupcommit.Do(ctx, s.Committer, revoke)
	if err != nil {
		return opsmodel.Device{}, err
	}
	cleared, err := onboarding.ClearUp(ctx, s.Pool, s.Committer, revoke.Act.Origin, revoked, revoke.Replaced)
	if err != nil {
		return opsmodel.Device{}, err
	}
	view, err := s.viewDevice(ctx, revoked[0])
	// None of these is nil, which a reply would leave out.
	view.AlsoRevokedIDs = viewsOf(revoked[1:], func(d customer.Device) id.Device { return d.ID })
	view.StoppedTransferIDs, view.EndedDelegationIDs = append([]id.Transfer{}, cleared.Transfers...), append([]id.Delegation{}, cleared.Delegations...)
	return view, err
}

// viewDevice reads a device for whoever has just enrolled or revoked it.
func (s Services) viewDevice(ctx context.Context, d customer.Device) (opsmodel.Device, error) {
	listed, err := onboarding.FindDevice(ctx, s.Pool, d.Customer, d.ID)
	return deviceView(listed, true), err
}

func deviceView(d onboarding.ListedDevice, unmasked bool) opsmodel.Device {
	return opsmodel.Device{
		DeviceID: d.ID, CustomerID: d.Customer, Label: freeText(d.Label, unmasked), Revoked: d.Revoked, EnrolledBy: d.EnrolledBy,
		KeySHA256: d.Key.Fingerprint(), StepUpKeySHA256: d.StepUpKey.Fingerprint(),
		EnrolledAt: d.EnrolledAt, LastSignedInAt: d.LastSignedInAt, RevokedAt: d.RevokedAt,
	}
}
