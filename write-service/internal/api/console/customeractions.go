package console

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var (
	identityFields = []field{{Name: "name"}, {Name: "external_id", Optional: true}}

	addCustomer = action{name: "add_customer", tone: "primary", fields: identityFields, command: runs(staff.AddCustomer, readNewCustomer,
		func(_ *visit, added opsmodel.Customer) receipt {
			return receipt{To: linkTo("customers", added.CustomerID).Link}
		})}
	amendCustomer = action{name: "amend_customer", fields: identityFields, command: runs(staff.AmendCustomer, readCustomerChange, nil)}

	openAccount = action{
		name: "open_account", fields: []field{{Name: "currency", Choices: []string{"KRW", "USD", "EUR", "JPY", "GBP", "CNY"}}},
		command: runs(staff.OpenAccount, readNewAccount, func(_ *visit, a opsmodel.Account) receipt { return receipt{Detail: a.BankCode + " " + a.AccountNumber} }),
	}
	freezeAccount   = action{name: "freeze", command: runs(staff.FreezeAccount, nil, nil)}
	unfreezeAccount = action{name: "unfreeze", tone: "primary", command: runs(staff.UnfreezeAccount, nil, nil)}
	closeAccount    = action{name: "close_account", tone: "danger", command: runs(staff.CloseAccount, nil, nil)}

	enrolDevice = action{
		name: "enrol_device", fields: []field{{Name: "public_key_pem"}, {Name: "step_up_public_key_pem", Optional: true}, {Name: "label", Optional: true}, {Name: "reason", Optional: true}},
		command: runs(staff.EnrolDevice, readNewDevice, tellEnrolled),
	}
	revokeDevice = action{name: "revoke_device", command: runs(staff.RevokeDevice, readDevice, nil)}
	retireDevice = action{name: "retire_device", command: runs(staff.RetireDevice, readDevice, nil)}

	setLimits = action{
		name: "set_limits", command: runs(staff.SetCurrencyLimits, readLimits, nil),
		fields: []field{{Name: "per_transfer", Optional: true}, {Name: "daily", Optional: true}, {Name: "per_recipient", Optional: true}},
	}
	setTier = action{name: "set_tier", fields: []field{{Name: "tier"}}, command: runs(staff.SetLimits, func(v *visit, r *staff.Request[opsmodel.LimitChange]) error {
		r.Body.Tier = v.field("tier")
		return nil
	}, nil)}
	setRiskProfile = action{name: "set_risk_profile", fields: []field{{Name: "risk_profile"}}, command: runs(staff.SetRiskProfile, func(v *visit, r *staff.Request[opsmodel.RiskProfile]) error {
		r.Body.RiskProfile = v.field("risk_profile")
		return nil
	}, nil)}
)

// withChoices returns an action of one field, with choices that the bank's own settings give.
func withChoices(a action, choices []string) action {
	a.fields = slices.Clone(a.fields)
	a.fields[0].Choices = choices
	return a
}

// fieldIfGiven returns nil for a field that was left empty.
func (v *visit) fieldIfGiven(name string) *string {
	if text := v.field(name); text != "" {
		return &text
	}
	return nil
}

func readNewCustomer(v *visit, r *staff.Request[opsmodel.NewCustomer]) error {
	r.Body = opsmodel.NewCustomer{Name: v.field("name"), ExternalID: v.fieldIfGiven("external_id")}
	return nil
}

func readCustomerChange(v *visit, r *staff.Request[opsmodel.CustomerChange]) error {
	r.Body = opsmodel.CustomerChange{Name: new(v.field("name")), ExternalID: v.fieldIfGiven("external_id")}
	return nil
}

func readNewAccount(v *visit, r *staff.Request[opsmodel.NewAccount]) error {
	r.Body.Currency = new(v.field("currency"))
	return nil
}

// A browser drops the line breaks of a key that is pasted into a field, or makes spaces of them.
var pemBoundary = regexp.MustCompile(`\s*(-----[A-Z ]+-----)\s*`)

func readNewDevice(v *visit, r *staff.Request[opsmodel.NewDevice]) error {
	key := func(name string) string { return pemBoundary.ReplaceAllString(v.field(name), "\n$1\n") }
	r.Body = opsmodel.NewDevice{PublicKeyPEM: key("public_key_pem"), Label: v.fieldIfGiven("label"), Reason: v.fieldIfGiven("reason")}
	if stepUp := key("step_up_public_key_pem"); stepUp != "" {
		r.Body.StepUpPublicKeyPEM = &stepUp
	}
	return nil
}

func tellEnrolled(_ *visit, result staff.DoneOrRequested[opsmodel.Device]) receipt {
	if result.Done == nil {
		return receipt{Action: "device_requested", Detail: short(result.Requested.ApprovalID.String())}
	}
	return receipt{Detail: result.Done.DeviceID.String()}
}

func readDevice(v *visit, r *staff.Request[id.Customer]) error {
	owner, device := v.customerAndPart()
	r.ID = device
	r.Body, _ = id.Parse[id.Customer](owner) // the zero id has no such device
	return nil
}

func readLimits(v *visit, r *staff.Request[staff.CurrencyLimitChange]) error {
	owner, code := v.customerAndPart()
	var checks problem.Checks
	currency, err := money.ParseCurrency(code)
	checks.Field("currency", err)
	limit := func(name string) *money.Amount {
		switch v.field(name) {
		case "":
			return nil
		case "0":
			return new(money.Amount(0))
		}
		amount, err := parseMoney(v.field(name), currency)
		if err != nil {
			checks.Field(name, fmt.Errorf("must be 0, or an amount of %s such as %s", currency, decimal(125_050, currency)))
		}
		return &amount
	}
	r.ID, r.Body.Currency = owner, currency
	r.Body.Limits = opsmodel.CurrencyLimitChange{PerTransfer: limit("per_transfer"), Daily: limit("daily"), PerRecipient: limit("per_recipient")}
	return checks.Err()
}
