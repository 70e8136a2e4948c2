package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

const batchesShown = 20

type customerPage struct {
	C        opsmodel.Customer
	Buttons  []button
	Steps    []string // that are left after a theft
	AskThem  string   // who can stop a phone, if the reader cannot
	Sections []section
}

// showCustomer also takes the id of one of their accounts, so that any page which has that can link here.
func showCustomer(v *visit) error {
	if account := httpapi.PathID[id.Account](v.c, "id"); !account.IsZero() {
		held, err := ask(v, staff.GetAccount, account)
		if err != nil {
			return err
		}
		return v.c.Redirect(linkTo("customers", held.CustomerID).Link)
	}
	c, err := ask(v, staff.GetCustomer, httpapi.PathID[id.Customer](v.c, "id"))
	if err != nil {
		return err
	}
	activity, err := ask(v, staff.GetActivity, c.CustomerID)
	if err != nil {
		return err
	}
	limits, err := v.limitsOf(c)
	if err != nil {
		return err
	}
	page := customerPage{C: c, Buttons: v.offer(c.CustomerID.String(), whoIs(c), customerActions(c.Status)...), Steps: stepsLeft(c, activity)}
	for i := range page.Buttons {
		page.Buttons[i].Values = map[string]string{"name": c.Name, "external_id": c.ExternalID}
	}
	if !staff.ReportStolenPhone.Allows(v.session.Caller) {
		page.AskThem = v.whoStopsPhones()
	}
	if len(page.Steps) > 0 && len(activity.SentByRevokedDevices) > 0 {
		page.Sections = []section{v.transferSection("sent-lately", activity.SentByRevokedDevices, v.buttonsAfterTheft(activity.Requests))}
	}
	if len(activity.Requests) > 0 {
		page.Sections = append(page.Sections, v.customerSection("approvals", approvalHeadings, rowsOf(activity.Requests, v.approvalRow), nil))
	}
	if page.Sections, err = v.withHolds(append(page.Sections, v.accountsOf(c)), c); err != nil {
		return err
	}
	page.Sections = append(page.Sections, v.devicesOf(c), v.transferSection("waiting", activity.Waiting, v.buttonsOf))
	orders, err := v.standingOrdersOf(c.CustomerID)
	if err != nil {
		return err
	}
	if len(orders.Table.Rows) > 0 {
		page.Sections = append(page.Sections, orders)
	}
	page.Sections = append(page.Sections, limits, v.delegationsOf(activity), v.transferSection("recent", activity.Recent, nil))
	batches, err := v.batchTable(staff.BatchFilter{CustomerID: c.CustomerID.String()}, batchesShown)
	if err != nil {
		return err
	}
	if len(batches.Rows) > 0 {
		page.Sections = append(page.Sections, section{Title: v.say("title.batches"), Table: batches})
	}
	if c.Status != opsmodel.CustomerStatusActive {
		page.AskThem = ""
		withoutButtons(page.Sections)
	}
	return v.render("customer", "customers", page)
}

// whoIs names a customer so that nobody takes them for a namesake.
func whoIs(c opsmodel.Customer) string { return joinNonEmpty(" · ", c.Name, toldApartBy(c)) }

func toldApartBy(c opsmodel.Customer) string {
	if len(c.Accounts) == 0 {
		return cmp.Or(c.ExternalID, short(c.CustomerID.String()))
	}
	return c.Accounts[0].BankCode + " " + c.Accounts[0].AccountNumber
}

func (v *visit) customerSection(name string, headings []string, rows []row, buttons []button) section {
	return section{Title: v.say("customer." + name), Buttons: buttons, Table: table{Name: name, Headings: headings, Rows: rows}}
}

func (v *visit) accountsOf(c opsmodel.Customer) section {
	return v.customerSection("accounts", []string{"account", "account_name", "status", "balance", "available"}, rowsOf(c.Accounts, func(a opsmodel.Account) row {
		number := accountLink(a.AccountID)
		number.Text = a.BankCode + " " + a.AccountNumber
		if a.Pot {
			number.Note = v.say("account.pot")
		}
		possible := map[opsmodel.AccountStatus][]action{
			opsmodel.AccountStatusActive: {freezeAccount, closeAccount}, opsmodel.AccountStatusFrozen: {unfreezeAccount, closeAccount},
		}[a.Status]
		balance := v.amount(*a.LedgerBalance, a.Currency)
		return row{
			Cells:   []cell{number, v.maskable(a.Name), v.pill("status", a.Status), balance, v.amount(*a.AvailableBalance, a.Currency)},
			Buttons: v.offer(a.AccountID.String(), joinNonEmpty(" · ", c.Name, number.Text, balance.Text), possible...),
		}
	}), v.offer(c.CustomerID.String(), whoIs(c), openAccount))
}

func (v *visit) devicesOf(c opsmodel.Customer) section {
	headings := []string{"device", "status", "enrolled", "last_signed_in", "enrolled_by"}
	return v.customerSection("devices", headings, rowsOf(c.Devices, func(d opsmodel.Device) (shown row) {
		// The id is whole, since a phone that staff enrol has to be told it.
		device, status, by := code(d.DeviceID.String()), cell{Text: v.say("device.in_force"), Tone: "good"}, plain(v.say("device.by_staff"))
		if d.Label != "" {
			device = userText(d.Label).withNote(device.Text)
		}
		if !d.EnrolledBy.IsZero() {
			by = code(short(d.EnrolledBy.String()))
		}
		if d.Revoked {
			status = cell{Text: v.say("device.revoked"), Tone: "bad", Note: moment(d.RevokedAt)}
		} else {
			shown.Buttons = v.offer(ofCustomer(c.CustomerID, d.DeviceID.String()), whoIs(c)+" · "+device.Text, stopThisPhone, revokeDevice, retireDevice)
		}
		shown.Cells = []cell{device, status, when(d.EnrolledAt), when(d.LastSignedInAt), by}
		return shown
	}), v.offer(c.CustomerID.String(), whoIs(c), enrolDevice))
}

// limitsOf has a row for won, and one for each other currency that the customer has an account in.
func (v *visit) limitsOf(c opsmodel.Customer) (section, error) {
	currencies := []money.Currency{money.KRW}
	for _, a := range c.Accounts {
		if !slices.Contains(currencies, a.Currency) {
			currencies = append(currencies, a.Currency)
		}
	}
	var rows []row
	for _, currency := range currencies {
		l, err := ask(v, staff.GetCurrencyLimits, staff.CustomerCurrency{Customer: c.CustomerID, Currency: currency})
		if err != nil {
			return section{}, err
		}
		var perRecipient cell
		if l.PerRecipient != nil {
			perRecipient = v.amount(*l.PerRecipient, currency)
		}
		rows = append(rows, row{
			Cells:   []cell{plain(string(currency)), v.amount(l.PerTransfer, currency), v.amount(l.Daily, currency), perRecipient, v.amount(l.UsedToday, currency)},
			Buttons: v.offer(ofCustomer(c.CustomerID, string(currency)), c.Name+" · "+string(currency), setLimits),
		})
	}
	terms, err := ask(v, staff.ListTerms, staff.None{})
	buttons := v.offer(c.CustomerID.String(), whoIs(c), withChoices(setTier, terms.Tiers), withChoices(setRiskProfile, terms.RiskProfiles))
	for i := range buttons {
		buttons[i].Values = map[string]string{"tier": c.Limits.Tier, "risk_profile": c.RiskProfile}
	}
	return v.customerSection("limits", []string{"currency", "per_transfer", "daily", "per_recipient", "used_today"}, rows, buttons), err
}

func (v *visit) delegationsOf(activity opsmodel.CustomerActivity) section {
	headings := []string{"account", "owner", "delegate", "access", "daily_cap", "granted"}
	return v.customerSection("delegations", headings, rowsOf(activity.Delegations, func(d opsmodel.Delegation) row {
		account := accountLink(d.AccountID).withNote(short(d.DelegationID.String()))
		account.Text = d.AccountNumber
		var dailyCap cell
		if d.Access == "send" {
			dailyCap = v.amount(d.DailyCap, d.Currency)
		}
		return row{Cells: []cell{
			account, customerLink(d.OwnerID, d.OwnerName), customerLink(d.DelegateID, d.DelegateName), plain(v.word("access", d.Access)), dailyCap, when(d.CreatedAt),
		}}
	}), nil)
}

func (v *visit) transferSection(name string, transfers []opsmodel.Transfer, buttonsOf func(opsmodel.Transfer) []button) section {
	return v.customerSection(name, []string{"transfer", "created", "status", "parties", "amount"}, namedRows(v, transfers, func(t opsmodel.Transfer) (shown row) {
		about := transferLink(t.TransferID)
		if !t.DelegationID.IsZero() {
			about.Note = v.say("fact.by_delegate")
		}
		shown.Cells = []cell{about, when(t.CreatedAt), v.statusOf(t), v.partiesCell(t.TransferID), v.amount(t.Amount, t.Currency)}
		if buttonsOf != nil {
			shown.Buttons = buttonsOf(t)
		}
		return shown
	}), nil)
}

// ofCustomer is the id of a form that is about one of a customer's devices or currencies.
func ofCustomer(owner id.Customer, part string) string { return owner.String() + "/" + part }

// customerAndPart reads what ofCustomer wrote.
func (v *visit) customerAndPart() (owner, part string) {
	owner, part, _ = strings.Cut(v.field("id"), "/")
	return owner, part
}
