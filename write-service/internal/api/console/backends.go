package console

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

var backEndList = listing{
	name: "services", headings: []string{"back_end", "scopes", "status", "keys", "registered", "last_used"},
	actions: []action{registerBackEnd}, actsWhenEmpty: true,
	fetch: func(v *visit, p part) ([]row, string, error) {
		return fetchRows(v, staff.ListBackEnds, staff.None{}, p, func(s opsmodel.Service) row {
			return row{Cells: []cell{
				backEndLink(s.Name, s.ClientID), plain(v.scopesText(s.Scopes)), v.backEndStatus(s), count(keysInForce(s)), when(s.RegisteredAt), v.lastUse(s.LastUsedAt),
			}}
		})
	},
}

// backEndLink is only the name of a back end that has no id yet.
func backEndLink(name string, to id.BackEnd) cell {
	c := userText(name)
	c.Link = linkTo("services", to).Link
	return c
}

func (t locale) scopesText(scopes []string) string {
	words := make([]string, len(scopes))
	for i, scope := range scopes {
		words[i] = t.word("field.scope", scope)
	}
	return strings.Join(words, "; ")
}

func keysInForce(s opsmodel.Service) (keys int) {
	for _, k := range s.Keys {
		if k.RemovedAt.IsZero() && !s.Revoked {
			keys++
		}
	}
	return keys
}

func (t locale) backEndStatus(s opsmodel.Service) cell {
	switch {
	case s.Revoked:
		return cell{Text: t.say("back_end.revoked"), Tone: "plain"}
	case keysInForce(s) == 0:
		return cell{Text: t.say("back_end.keyless"), Tone: "wait"}
	}
	return t.pill("status", "active")
}

func (t locale) lastUse(at time.Time) cell {
	if at.IsZero() {
		return plain(t.say("back_end.never_used"))
	}
	return when(at)
}

// inGroups breaks a fingerprint up, so that it can be read aloud, and can wrap.
func inGroups(fingerprint string) string {
	return string(bytes.Join(slices.Collect(slices.Chunk([]byte(fingerprint), 8)), []byte(" ")))
}

func showBackEnd(v *visit) error {
	s, err := ask(v, staff.GetBackEnd, httpapi.PathID[id.BackEnd](v.c, "id"))
	if err != nil {
		return err
	}
	page := struct {
		S             opsmodel.Service
		Status, Used  cell
		Buttons       []button
		Keys, Pending table
	}{
		S: s, Status: v.backEndStatus(s), Used: v.lastUse(s.LastUsedAt), Pending: table{Name: "approvals", Headings: approvalHeadings},
		Keys: table{
			Name: "keys", Headings: []string{"fingerprint", "status", "added", "last_used"},
			Rows: rowsOf(s.Keys, func(k opsmodel.ServiceKey) row { return v.keyRow(s, k) }),
		},
	}
	if !s.Revoked {
		page.Buttons = v.offer(s.ClientID.String(), s.Name, addBackEndKey, revokeBackEnd)
	}
	for _, waiting := range s.PendingApprovalIDs {
		request, err := ask(v, staff.GetApproval, waiting)
		if err != nil {
			return err
		}
		page.Pending.Rows = append(page.Pending.Rows, v.approvalRow(request))
	}
	return v.render("service", "services", page)
}

func (v *visit) keyRow(s opsmodel.Service, k opsmodel.ServiceKey) (shown row) {
	status := v.pill("status", "active")
	if ended := cmp.Or(k.RemovedAt, s.RevokedAt); !ended.IsZero() {
		status = cell{Text: v.say("back_end.key_ended"), Tone: "plain", Note: moment(ended)}
	} else {
		shown.Buttons = v.offer(s.ClientID.String()+"/"+k.KeyID.String(), s.Name+" · "+inGroups(k.KeySHA256), removeBackEndKey)
	}
	shown.Cells = []cell{userText(inGroups(k.KeySHA256)).withNote(k.KeyType), status, when(k.AddedAt), v.lastUse(k.LastUsedAt)}
	return shown
}

// aboutBackEnd shows an approver what a key would open, and what to compare it with.
func (t locale) aboutBackEnd(a opsmodel.Approval) cell {
	return backEndLink(a.Name, a.ClientID).withNote(t.say("approval.back_end", t.scopesText(a.Scopes), a.KeyType, inGroups(a.KeySHA256)))
}

var (
	keyFields = []field{{Name: "back_end_key"}, {Name: "reason", Optional: true}}

	registerBackEnd = action{
		name: "register_back_end", tone: "primary",
		fields:  slices.Concat([]field{{Name: "back_end_name"}}, scopeFields(), keyFields),
		command: runs(staff.RequestBackEnd, readBackEnd, func(*visit, opsmodel.Approval) receipt { return receipt{To: home + "/approvals"} }),
	}
	addBackEndKey    = action{name: "add_back_end_key", fields: keyFields, command: runs(staff.RequestBackEndKey, readBackEndKey, nil)}
	removeBackEndKey = action{name: "remove_back_end_key", tone: "danger", command: runs(staff.RemoveBackEndKey, readKeyToRemove, nil)}
	revokeBackEnd    = action{name: "revoke_back_end", tone: "danger", command: runs(staff.RevokeBackEnd, nil, nil)}
)

func scopeFields() (fields []field) {
	for _, scope := range backend.Scopes {
		fields = append(fields, field{Name: "scope." + scope, Checkbox: true})
	}
	return fields
}

func readBackEnd(v *visit, r *staff.Request[opsmodel.NewService]) error {
	r.Key, r.Body = v.idempotencyKey(), opsmodel.NewService{Name: v.field("back_end_name"), PublicKeyPEM: v.field("back_end_key"), Reason: v.optional("reason")}
	r.Body.Scopes = slices.DeleteFunc(slices.Clone(backend.Scopes), func(scope string) bool { return v.field("scope."+scope) != "on" })
	return nil
}

func readBackEndKey(v *visit, r *staff.Request[opsmodel.NewServiceKey]) error {
	r.Key, r.Body = v.idempotencyKey(), opsmodel.NewServiceKey{PublicKeyPEM: v.field("back_end_key"), Reason: v.optional("reason")}
	return nil
}

func readKeyToRemove(_ *visit, r *staff.Request[id.BackEndKey]) error {
	owner, key, _ := strings.Cut(r.ID, "/")
	r.ID = owner
	r.Body, _ = id.Parse[id.BackEndKey](key) // the zero id names nothing
	return nil
}

// optional returns nil for a field that was left empty.
func (v *visit) optional(name string) *string {
	if text := v.field(name); text != "" {
		return &text
	}
	return nil
}
