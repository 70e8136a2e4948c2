package staff

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/lookup"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/customer"
	"github.com/wonjang/wonjang/write-service/internal/domain/imports"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/retail/onboarding"
	"github.com/wonjang/wonjang/write-service/internal/store/audittrail"
	"github.com/wonjang/wonjang/write-service/internal/store/groupcommit"
	"github.com/wonjang/wonjang/write-service/internal/store/tables"
)

// These functions are all that the customers scope opens. None of them shows any money, even in the answer to a late repeat.

var errExternalIDAmended = problem.New(problem.Conflict, "external_id_amended",
	"One operator gave this customer their external id, so it does not prove who they are. Two operators have to enrol their phone.")

func (s Services) addCustomerForBackEnd(ctx context.Context, act audit.Act, r Request[opsmodel.NewCustomer]) (opsmodel.Customer, error) {
	added, err := s.addCustomer(ctx, act, r)
	return customerWithoutMoney(added), err
}

func (s Services) openAccountForBackEnd(ctx context.Context, act audit.Act, r Request[opsmodel.NewAccount]) (opsmodel.Account, error) {
	opened, err := s.openAccount(ctx, act, r)
	return accountWithoutMoney(opened), err
}

// enrolDeviceForBackEnd enrols a device at once, or refuses. It never makes a request, since a back end is no maker.
func (s Services) enrolDeviceForBackEnd(ctx context.Context, act audit.Act, r Request[opsmodel.NewDevice]) (result DoneOrRequested[opsmodel.Device], err error) {
	if r.Body.Reason != nil {
		return result, problem.Field("reason", "must be left out, since nobody approves a back end's enrolment")
	}
	wanted, _, err := s.readNewDevice(ctx, act, r)
	if err != nil {
		return result, err
	}
	view, err := s.enrolCheckedDevice(ctx, act, wanted)
	return DoneOrRequested[opsmodel.Device]{Done: &view}, err
}

// enrolCheckedDevice trusts a back end's check only as far as the external id that it found the customer by. One
// operator could give a customer an external id of their own, and then pass the check as themselves.
func (s Services) enrolCheckedDevice(ctx context.Context, act audit.Act, wanted onboarding.NewDevice) (view opsmodel.Device, err error) {
	onePersonsWord, err := s.hasExternalIDFromOperator(ctx, wanted.Customer)
	if err != nil {
		return view, postgres.Explain(err)
	}
	if onePersonsWord {
		if view, err = s.enrolFirstDevice(ctx, &onboarding.EnrolFirstDevice{Act: act, NewDevice: wanted}); errors.Is(err, onboarding.ErrNotBrandNew) {
			return view, errExternalIDAmended
		}
		return view, err
	}
	device, err := groupcommit.Do(ctx, s.Committer, &onboarding.EnrolCheckedDevice{Act: act, NewDevice: wanted})
	if err != nil {
		return view, err
	}
	return s.viewDevice(ctx, device)
}

// hasExternalIDFromOperator reports whether an operator chose a customer's external id, when adding them or later.
func (s Services) hasExternalIDFromOperator(ctx context.Context, wanted id.Customer) (bool, error) {
	holder, err := tables.FindCustomer(ctx, s.Pool, wanted)
	if err != nil || holder.ExternalID == "" {
		return false, err
	}
	addedByBackEnd, err := audittrail.DoneByBackEnd(ctx, s.Pool, audit.On(wanted), "customer.add")
	if err != nil {
		return true, err
	}
	if !addedByBackEnd { // an imported customer's is in a file that two operators approved
		if imported, err := audittrail.DetailsOf[imports.Source](ctx, s.Pool, audit.On(wanted), imports.CustomerAction); len(imported) == 0 {
			return true, err
		}
	}
	amendments, err := audittrail.DetailsOf[map[string]bool](ctx, s.Pool, audit.On(wanted), "customer.amend")
	return slices.ContainsFunc(amendments, func(changed map[string]bool) bool { return changed["external_id_changed"] }), err
}

func (s Services) getCustomerForBackEnd(ctx context.Context, wanted id.Customer) (opsmodel.Customer, error) {
	profile, err := onboarding.FindProfile(ctx, s.Pool, wanted)
	if err != nil {
		return opsmodel.Customer{}, err
	}
	return customerWithoutMoney(s.customerView(profile, true)), nil
}

// searchCustomersForBackEnd takes its text as an exact external id, so a back end finds only whom it already knows of.
func (s Services) searchCustomersForBackEnd(ctx context.Context, wanted Selection[CustomerFilter, lookup.Bookmark]) (page Page[opsmodel.Customer, lookup.Bookmark], err error) {
	externalID := cmp.Or(wanted.Filter.ExternalID, wanted.Filter.Text)
	switch {
	case externalID == "":
		return page, problem.New(problem.Forbidden, "forbidden", "A back end cannot list customers. Give one customer's external id, as q or external_id.")
	case wanted.Filter.ExternalID != "" && wanted.Filter.Text != "":
		return page, problem.Field("q", "must be left out when external_id is given")
	case customer.CheckExternalID(externalID) != nil:
		return page, nil //nolint:nilerr // nobody has an id that is not valid
	}
	found, _, err := s.finder().Customers(ctx, lookup.CustomerSearch{ExternalID: externalID}, *cmp.Or(wanted.After, &lookup.Bookmark{}), wanted.Limit)
	if err != nil {
		return page, err
	}
	profiles, err := onboarding.Profiles(ctx, s.Pool, found)
	page.Items = viewsOf(profiles, func(p onboarding.Profile) opsmodel.Customer { return customerWithoutMoney(s.customerView(p, true)) })
	return page, err
}

// customerWithoutMoney leaves the limits out too, since they say how much was sent today.
func customerWithoutMoney(c opsmodel.Customer) opsmodel.Customer {
	c.Limits, c.Accounts = opsmodel.Limits{}, viewsOf(c.Accounts, accountWithoutMoney)
	return c
}

func accountWithoutMoney(a opsmodel.Account) opsmodel.Account {
	a.LedgerBalance, a.AvailableBalance, a.Version, a.Name = nil, nil, 0, ""
	return a
}
