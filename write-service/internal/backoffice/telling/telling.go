// Package telling words what staff can tell each customer who is a party to a transfer. Each
// is told only what is true of their own account, and what they may know. It does no I/O.
package telling

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/wonjang/wonjang/shared/mask"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/claim"
	"github.com/wonjang/wonjang/write-service/internal/domain/openitem"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
	"github.com/wonjang/wonjang/write-service/internal/platform/wording"
)

//go:embed sentences.yaml
var sentencesFile []byte

var sentences = func() (byKey map[string][]string) {
	if err := yaml.Unmarshal(sentencesFile, &byKey); err != nil {
		panic("sentences.yaml: " + err.Error())
	}
	return byKey
}()

// Story is all that is known of a transfer.
type Story struct {
	Transfer transfer.Transfer
	View     opsmodel.Transfer // with its parties, entries and send-backs, masked as the reader sees them
	Claim    claim.Case        // zero if there is none
	Items    []openitem.Item
	// PaidByStatement means that the transfer has failed, and a statement says that it was paid.
	PaidByStatement bool

	// If it is a standing order's first try and the balance was too low, one of these may be set.
	RetryAt     *time.Time // when the balance is looked at again
	PaidOnRetry bool       // the second try is posted, or on its way
}

// sentence is the key of one, with the amount that it names if that is not the transfer's.
type sentence struct {
	key    string
	amount money.Amount
}

// telling is what one party is to hear, in no language yet.
type telling struct {
	party      opsmodel.TellingParty
	own, other opsmodel.Party
	voice      string // chooses how the transfer and its account are named to whoever pays
	sentences  []sentence
}

// Tell returns the words for each party, the payer's first.
func (s Story) Tell() (all []opsmodel.Telling) {
	for _, told := range s.tellings() {
		all = append(all, opsmodel.Telling{
			Party: told.party, AccountID: told.own.AccountID, Name: told.own.Name, Ko: s.word(told, wording.Korean), En: s.word(told, wording.English),
		})
	}
	return all
}

func (s Story) word(told telling, in wording.Language) string {
	t := s.Transfer
	bank := [...]string{told.other.BankName, cmp.Or(told.other.BankEnglishName, told.other.BankName)}[in]
	other := strings.TrimSpace(bank + " " + told.other.AccountNumber)
	if told.other.Name != "" {
		other += " (" + mask.Name(told.other.Name) + ")" // which is all that one customer may hear of another's
	}
	why := sentences["why.other"]
	for _, closer := range []string{"why." + string(t.Reason()), "why.limit." + string(t.LastStep().Limit)} {
		if sentences[closer] != nil {
			why = sentences[closer]
		}
	}
	// The phrases go in first, and the values in one pass after them, so that no name is taken for a place.
	voice := cmp.Or(told.voice, "owner")
	phrases := strings.NewReplacer("{transfer}", sentences["transfer."+voice][in], "{account}", sentences["account."+voice][in], "{why}", why[in])
	var words []string
	for _, each := range told.sentences {
		if sentences[each.key] == nil { // the state calls for no such sentence
			continue
		}
		text := phrases.Replace(sentences[each.key][in])
		if in == wording.English {
			text = strings.ToUpper(text[:1]) + text[1:]
		}
		words = append(words, strings.NewReplacer(
			"{amount}", in.Money(cmp.Or(each.amount, t.Amount), t.Currency), "{other}", other, "{time}", in.Spoken(s.spokenTime()), "{code}", string(t.Reason()),
		).Replace(text))
	}
	return strings.Join(words, " ")
}

// spokenTime returns when a held transfer will go or a short one is tried again, or else when the transfer took its latest step.
func (s Story) spokenTime() time.Time {
	t := s.Transfer
	switch {
	case s.held():
		return t.ExecuteAt
	case s.RetryAt != nil:
		return *s.RetryAt
	}
	return cmp.Or(t.Steps[len(t.Steps)-1].At, t.CreatedAt)
}

// held leaves out an unattended transfer, which is held only until its bank can take it, and which its sender cannot cancel.
func (s Story) held() bool {
	t := s.Transfer
	return t.Status() == transfer.Reserved && t.Hold != "" && len(t.NetworkState.Attempts) == 0 && !t.Unattended()
}

func (s Story) disputed() bool { return s.PaidByStatement || s.Transfer.Attention.Disputed() }

func (s Story) failedFirst() bool {
	return slices.ContainsFunc(s.Transfer.Steps, func(step transfer.Step) bool { return step.To == transfer.Failed })
}
