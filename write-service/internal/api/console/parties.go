package console

import (
	"cmp"
	"maps"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/platform/ledgermodel"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// learnParties reads at once the names that the rows of some items will need.
func learnParties[Item any](v *visit, items []Item) {
	var m staff.Mentioned
	for _, item := range items {
		switch item := any(item).(type) {
		case opsmodel.Transfer:
			m.Transfers = append(m.Transfers, item.TransferID)
		case opsmodel.Review:
			m.Transfers = append(m.Transfers, item.TransferID)
		case opsmodel.Claim:
			m.Transfers = append(m.Transfers, item.TransferID)
		case opsmodel.Break:
			m.Transfers = append(m.Transfers, item.TransferID)
		case opsmodel.Notification:
			m.Transfers = append(m.Transfers, item.TransferID)
		case opsmodel.StatementLine:
			m.Transfers = append(m.Transfers, item.TransferID)
		case opsmodel.StatementEffect:
			m.Transfers = append(m.Transfers, item.TransferID)
		case opsmodel.SendBack:
			m.Transfers = append(m.Transfers, item.TransferID)
		case opsmodel.OpenItem:
			m.Transfers = append(m.Transfers, item.TransferID)
		case opsmodel.Batch:
			m.Accounts = append(m.Accounts, item.SourceAccountID)
		case opsmodel.StandingOrder:
			m.Accounts = append(m.Accounts, item.SourceAccountID)
		case opsmodel.Part:
			m.Transfers, m.Accounts = append(m.Transfers, item.TransferID), append(m.Accounts, item.AccountID)
		case ledgermodel.Hold:
			m.Accounts = append(m.Accounts, item.AccountID)
		case opsmodel.Approval:
			m.Transfers, m.Accounts, m.Banks = append(m.Transfers, item.TransferID), append(m.Accounts, item.AccountID), append(m.Banks, item.BankCode)
		}
	}
	if len(m.Transfers)+len(m.Accounts) > 0 {
		v.learn(m)
	}
}

// namedRows is rowsOf for items that are about money.
func namedRows[Item any](v *visit, items []Item, rowOf func(Item) row) []row {
	learnParties(v, items)
	return rowsOf(items, rowOf)
}

// learn keeps any error for the end of the visit, since nobody should decide on money whose parties are missing.
func (v *visit) learn(m staff.Mentioned) {
	if v.unnamed != nil {
		return
	}
	named, err := ask(v, staff.NameParties, m)
	if v.unnamed = err; err != nil {
		return
	}
	maps.Copy(named.Transfers, v.parties.Transfers)
	maps.Copy(named.Accounts, v.parties.Accounts)
	maps.Copy(named.Banks, v.parties.Banks)
	v.parties = named
}

// withParties returns a transfer with its From and To, or the zero transfer for the zero id.
func (v *visit) withParties(wanted id.Transfer) opsmodel.Transfer {
	if _, known := v.parties.Transfers[wanted]; !known && !wanted.IsZero() {
		v.learn(staff.Mentioned{Transfers: []id.Transfer{wanted}})
	}
	return v.parties.Transfers[wanted]
}

func (v *visit) holderOf(wanted id.Account) opsmodel.Party {
	if _, known := v.parties.Accounts[wanted]; !known && !wanted.IsZero() {
		v.learn(staff.Mentioned{Accounts: []id.Account{wanted}})
	}
	return v.parties.Accounts[wanted]
}

func (v *visit) bankWith(code string) opsmodel.Party {
	if _, known := v.parties.Banks[code]; !known {
		v.learn(staff.Mentioned{Banks: []string{code}})
	}
	return v.parties.Banks[code]
}

// bankName chooses between a bank's two names.
func (t locale) bankName(name, inEnglish string) string {
	if t == english {
		return cmp.Or(inEnglish, name)
	}
	return name
}

func (t locale) bankOf(p opsmodel.Party) string { return t.bankName(p.BankName, p.BankEnglishName) }

// partyCell is a holder's name over their account. Without a holder, it has the name of their bank, or of one of this bank's own accounts.
func (t locale) partyCell(p opsmodel.Party) cell {
	c := cell{Text: p.Name, Note: joinNonEmpty(" ", t.bankOf(p), p.AccountNumber), Class: "party"}
	line, _, _ := strings.Cut(p.AccountNumber, "-")
	switch own := t.known("ledger", line); {
	case !p.AccountID.IsZero() && ledger.IsDefined(p.AccountNumber):
		return cell{Text: p.Name, Note: ledger.CodeOf(p.AccountNumber), Class: "party", Link: accountLink(p.AccountID).Link}
	case p.Name != "":
	case own != "":
		c.Text, c.Note = own, ""
	case p.BankName != "":
		c.Text, c.Note = t.bankOf(p), joinNonEmpty(" ", p.BankCode, p.AccountNumber)
	default: // there is no such account, or no such bank
		c.Text, c.Note = joinNonEmpty(" ", p.BankCode, p.AccountNumber), ""
	}
	if c.Link = accountLink(p.AccountID).Link; p.Name != "" && c.Link != "" {
		c.Link, c.NoteLink = linkTo("customers", p.AccountID).Link, c.Link
	}
	return c
}

// partyText is a party in one line.
func (t locale) partyText(p opsmodel.Party) string {
	c := t.partyCell(p)
	if c.Note == "" {
		return c.Text
	}
	return c.Text + " (" + c.Note + ")"
}

// movement is who pays whom.
type movement struct{ from, to opsmodel.Party }

func (v *visit) movementOf(transfer id.Transfer) movement {
	t := v.withParties(transfer)
	return movement{t.From, t.To}
}

// movementText is for a dialogue, which has the room for both accounts.
func (t locale) movementText(m movement) string {
	return joinNonEmpty(" → ", t.partyText(m.from), t.partyText(m.to))
}

// movementCell is the column "parties", which a spreadsheet has as two.
func (t locale) movementCell(m movement) cell {
	from, to := t.partyCell(m.from), t.partyCell(m.to)
	c := cell{Text: joinNonEmpty(" → ", from.Text, to.Text), Note: cmp.Or(to.Note, from.Note), Class: "party", value: t.partyText(m.from)}
	if from.Note != "" && to.Note != "" || to.Note == "" && from.Note != "" && to.Text != "" {
		c.Note = from.Note + " → " + cmp.Or(to.Note, to.Text)
	}
	return c.beside("destination", t.partyText(m.to))
}

func (v *visit) partiesCell(transfer id.Transfer) cell { return v.movementCell(v.movementOf(transfer)) }

// subjectOf names a transfer in the dialogue that asks before acting on it.
func (v *visit) subjectOf(t opsmodel.Transfer) string {
	return v.money(t.Amount, t.Currency) + "\n" + v.movementText(v.movementOf(t.TransferID))
}

// movementAsked returns the way that money goes if a request is approved. It is zero if none moves.
func (v *visit) movementAsked(a opsmodel.Approval) movement {
	own := func(line string) opsmodel.Party { return opsmodel.Party{AccountNumber: line} }
	t, account := v.withParties(a.TransferID), v.holderOf(a.AccountID)
	var m movement
	switch {
	case a.Kind == "reversal", a.Outcome == "returned", a.Kind == "send_back" && t.Rail == "incoming":
		return movement{t.To, t.From}
	case !a.TransferID.IsZero(): // which it is about, or which has carried it out
		return movement{t.From, t.To}
	case a.Kind == "send_back":
		return movement{account, v.bankWith(a.BankCode)}
	case a.Kind == "adjustment":
		m = movement{own("funding"), account}
	case a.Kind == "booking":
		m = movement{own("settlement"), account}
	case a.Kind == "collection":
		return movement{account, v.thisBank()}
	case a.Kind == "placement":
		return movement{own("suspense"), account}
	case a.Kind == "write_off":
		return movement{account, own(cmp.Or(a.BookTo, "losses"))}
	}
	if a.Direction == opsmodel.DirectionDebit {
		m.from, m.to = m.to, m.from
	}
	return m
}

func (t locale) thisBank() opsmodel.Party { return opsmodel.Party{Name: t.say("party.this_bank")} }

// flowCell is a transfer's amount, with the way that it goes: for the account whose page this is, or else for the bank.
// It has a sign only if the account's money has moved, or is held.
func (v *visit) flowCell(t opsmodel.Transfer) cell {
	c, m := v.amount(t.Amount, t.Currency), v.movementOf(t.TransferID)
	var way, sign string
	switch {
	case v.account.IsZero():
		return c.withNoteOf("direction", v.say("flow."+cmp.Or(flowOfRail[t.Rail], "within")))
	case t.SourceAccountID == v.account:
		way, sign = "out", "−"
	case m.to.AccountID == v.account || t.Rail == "incoming":
		way, sign = "in", "+"
	default:
		return c
	}
	if t.Status == "FAILED" || t.Status == "REVERSED" {
		return c.withNoteOf("direction", v.say("flow."+way+"."+t.Status))
	}
	if t.Status != "POSTED" && (way == "in" || t.Status == "RECEIVED") {
		return c.withNoteOf("direction", v.say("flow."+way+".waiting"))
	}
	c.Text, c.Flow = sign+c.Text, way
	return c.withNoteOf("direction", v.say("flow."+way))
}

// flowOfRail has the rails by which money enters or leaves the bank.
var flowOfRail = map[string]string{"interbank": "leaves", "send_back": "leaves", "incoming": "enters", "part_return": "enters"}
