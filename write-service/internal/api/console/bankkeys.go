package console

import (
	"strings"
	"time"

	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var bankKeyTones = map[opsmodel.BankKeyState]string{"active": "good", "next": "wait", "previous": "wait", "retired": "plain"}

// bankKeys shows which keys are in use, by their ids alone.
func bankKeys(v *visit) (any, error) {
	keys, err := ask(v, staff.ListKeys, staff.None{})
	return table{
		Name: "bank-keys", Headings: []string{"bank_key_purpose", "bank_key", "status", "bank_key_since", "bank_key_used"},
		Rows: rowsOf(keys, func(k opsmodel.BankKey) row {
			purpose, route, _ := strings.Cut(k.Name, "/")
			if purpose == "audit" {
				k.LastUsedAt = time.Time{} // it counts only invitations, and would suggest that no record is being written
			}
			return row{Cells: []cell{
				plain(v.word("bank_key_purpose", purpose)).withNote(route), code(k.Fingerprint),
				{Text: v.word("bank_key_state", k.State), Tone: bankKeyTones[k.State]},
				when(k.Since), when(k.LastUsedAt),
			}}
		}),
	}, err
}
