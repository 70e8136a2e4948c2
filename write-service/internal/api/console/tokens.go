package console

import (
	"cmp"
	"crypto/rand"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// These forms are not actions. An action's receipt is stored, and a token never is, so it is shown in the form's own reply.

type tokenPage struct {
	Complaint string
	Fresh     opsmodel.Operator // with the token that has just been made
	Replaced  bool
}

func showToken(v *visit) error {
	return v.render("token", "token", tokenPage{Replaced: v.c.Query("replaced") != ""})
}

func rotateToken(v *visit) error {
	if err := cmp.Or(v.checkForm(v.field("csrf")), v.checkFields("token")); err != nil {
		return err
	}
	fresh, err := v.Office.RotateToken(v.ctx(), v.pastedToken(), httpapi.CorrelationID(v.c))
	page := tokenPage{Fresh: fresh}
	if err != nil {
		if page.Complaint = v.doorComplaint(err); page.Complaint == "" {
			return err
		}
	}
	return v.render("token", "token", page)
}

// useToken ends the old token, by using the new one once its holder says that they have saved it.
func useToken(v *visit) error {
	if err := cmp.Or(v.checkForm(v.field("csrf")), v.checkFields("token")); err != nil {
		return err
	}
	if _, err := v.Office.Authenticate(v.ctx(), v.pastedToken(), httpapi.CorrelationID(v.c)); err != nil {
		return err
	}
	return v.c.Redirect(home+"/token?replaced=true", fiber.StatusSeeOther)
}

type invitationPage struct {
	One, Other string
	Key        string // with which a second click is shown the same token
	Complaint  string
	Fresh      opsmodel.Operator
}

func showInvitation(v *visit) error { return invitationPage{}.show(v) }

func (p invitationPage) show(v *visit) error {
	p.Key = cmp.Or(p.Key, rand.Text())
	v.expectDoorForm()
	return v.render("invitation", "invitation", p)
}

func acceptInvitation(v *visit) error {
	if err := v.checkFields("one", "other", "key"); err != nil {
		return err
	}
	page := invitationPage{One: v.field("one"), Other: v.field("other"), Key: v.field("key")}
	if len(page.Key) < len(rand.Text()) {
		return problem.Field("key", "must be the one that the form came with")
	}
	err := v.checkDoorForm()
	if err == nil {
		page.Fresh, err = v.Office.AcceptInvitation(v.ctx(), opsmodel.Invitation{Halves: []string{page.One, page.Other}}, page.Key, httpapi.CorrelationID(v.c))
	}
	if err != nil {
		if page.Complaint = v.doorComplaint(err); page.Complaint == "" {
			return err
		}
	}
	return page.show(v)
}
