package staff

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/clock"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/book"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
	"github.com/wonjang/wonjang/write-service/internal/domain/risk"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

func (s Services) addCustomer(ctx context.Context, act audit.Act, r Request[opsmodel.NewCustomer]) (view opsmodel.Customer, err error) {
	profile := *cmp.Or(r.Body.RiskProfile, new(risk.Standard))
	r.Body.Limits.Tier = cmp.Or(r.Body.Limits.Tier, limit.Default.Tier)

	var checks problem.Checks
	checks.Field("name", customer.CheckName(r.Body.Name))
	externalID := parseExternalID(&checks, r.Body.ExternalID)
	tier, overTier := s.parseLimits(&checks, "limits.", r.Body.Limits)
	checks.Field("risk_profile", s.Policy.CheckProfile(profile))
	if err := checks.Err(); err != nil {
		return view, err
	}

	add := &onboarding.AddCustomer{Act: act, Name: strings.TrimSpace(r.Body.Name), ExternalID: externalID, Limits: tier.With(overTier), RiskProfile: profile}
	if add.ID, err = idToCreate(ctx, s.Pool, act, r.Key, id.Customer(act.Object.ID)); err != nil {
		return view, err
	}
	added, err := s.commitIdentity(ctx, add)
	if err != nil {
		return view, err
	}
	return s.customerView(onboarding.Profile{Customer: added}, true), nil
}

func (s Services) amendCustomer(ctx context.Context, act audit.Act, r Request[opsmodel.CustomerChange]) (view opsmodel.Customer, err error) {
	var checks problem.Checks
	checks.Require("name or external_id", r.Body != opsmodel.CustomerChange{})
	amend := &onboarding.AmendCustomer{Act: act, ID: id.Customer(act.Object.ID), ExternalID: parseExternalID(&checks, r.Body.ExternalID)}
	if r.Body.Name != nil {
		checks.Field("name", customer.CheckName(*r.Body.Name))
		amend.Name = strings.TrimSpace(*r.Body.Name)
	}
	if err := checks.Err(); err != nil {
		return view, err
	}
	if err := s.checkMayReplaceExternalID(ctx, amend.ID, amend.ExternalID); err != nil {
		return view, err
	}
	if _, err := s.commitIdentity(ctx, amend); err != nil {
		return view, err
	}
	profile, err := onboarding.FindProfile(ctx, s.Pool, amend.ID)
	return s.customerView(profile, true), err
}

var errExternalIDFixed = problem.New(problem.Conflict, "external_id_fixed", "An operator can replace only an external id that an operator gave.")

// checkMayReplaceExternalID keeps an id with the customer whom a back end gave it to. One
// operator could otherwise move it to a customer of their own, and be paid in the other's place.
func (s Services) checkMayReplaceExternalID(ctx context.Context, wanted id.Customer, replacement string) error {
	holder, err := tables.FindCustomer(ctx, s.Pool, wanted)
	if err != nil || replacement == "" || holder.ExternalID == "" || holder.ExternalID == replacement {
		return err
	}
	if fromOperator, err := s.hasExternalIDFromOperator(ctx, wanted); err != nil || fromOperator {
		return err
	}
	return errExternalIDFixed
}

func parseExternalID(checks *problem.Checks, given *string) string {
	if given == nil {
		return ""
	}
	checks.Field("external_id", customer.CheckExternalID(*given))
	return *given
}

// commitIdentity runs a command that takes an id or an external id. A value that no row has cannot be locked, so a
// rival on another instance can get in first. PostgreSQL then refuses this command alone, and its second run sees the rival's row.
func (s Services) commitIdentity(ctx context.Context, command book.Command[customer.Customer]) (customer.Customer, error) {
	committed, err := groupcommit.Do(ctx, s.Committer, command)
	if postgres.Code(err) == postgres.UniqueViolation {
		return groupcommit.Do(ctx, s.Committer, command)
	}
	return committed, err
}

// Terms are the tiers and the risk profiles that the policy file offers.
type Terms struct{ Tiers, RiskProfiles []string }

func (s Services) listTerms(context.Context, operator.Operator, None) (Terms, error) {
	return Terms{slices.Sorted(maps.Keys(s.Policy.Tiers)), slices.Sorted(maps.Keys(s.Policy.Profiles))}, nil
}

func (s Services) setRiskProfile(ctx context.Context, act audit.Act, r Request[opsmodel.RiskProfile]) (opsmodel.RiskProfile, error) {
	if err := s.Policy.CheckProfile(r.Body.RiskProfile); err != nil {
		return opsmodel.RiskProfile{}, problem.Field("risk_profile", err.Error())
	}
	_, err := groupcommit.Do(ctx, s.Committer, onboarding.SetRiskProfile{Act: act, ID: id.Customer(act.Object.ID), RiskProfile: r.Body.RiskProfile})
	return r.Body, err
}

func (s Services) getCustomer(ctx context.Context, reader operator.Operator, wanted id.Customer) (opsmodel.Customer, error) {
	profile, err := onboarding.FindProfile(ctx, s.Pool, wanted)
	if err != nil {
		return opsmodel.Customer{}, err
	}
	return s.customerView(profile, reader.SeesUnmasked()), nil
}

func (s Services) customerView(p onboarding.Profile, unmasked bool) opsmodel.Customer {
	c := p.Customer
	if !unmasked {
		c.Name, c.ExternalID = mask.Name(c.Name), mask.ExternalID(c.ExternalID)
	}
	return opsmodel.Customer{
		CustomerID: c.ID, Name: c.Name, ExternalID: c.ExternalID, JoinedAt: c.JoinedAt.UTC(),
		Status: opsmodel.CustomerStatus(c.Status()), ClosedAt: utc(c.ClosedAt), ErasedAt: utc(c.ErasedAt),
		RiskProfile: c.RiskProfile, Limits: limitsView(c.Limits.Standing(c.Usage, clock.Now())),
		Accounts: viewsOf(p.Accounts, func(a ledger.Account) opsmodel.Account { return s.accountView(a, unmasked) }),
		Devices:  viewsOf(p.Devices, func(d onboarding.ListedDevice) opsmodel.Device { return deviceView(d, unmasked) }),
	}
}
