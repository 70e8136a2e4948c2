package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/jackc/pgx/v5"

	"github.com/wonjang/wonjang/shared/postgres"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/operator"
)

// action is something that a button does, by a call to the operator API. Its
// texts are do.NAME on the button, ask.NAME before it is done and done.NAME after.
type action struct {
	name   string
	role   operator.Role // only hides the button; the API does the refusing, and audits it
	tone   string        // "primary", "danger" or neither
	fields []field
	call   func(v *visit, id string) (receipt, error)
}

// field is an input of a form. Its label is field.NAME.
type field struct {
	Name     string
	Choices  []string // whose labels are NAME.CHOICE; without any, it is a line of text
	Optional bool
}

// receipt is what an operator is told after an action.
type receipt struct {
	Action string `json:"action"` // whose done text is shown; the one that was called, if empty
	Detail string `json:"detail"` // fills the text's place
	To     string `json:"to"`     // the page that follows; the one that had the form, if empty
}

// done is the result of a call whose reply has nothing to tell.
func done[Reply any](_ Reply, err error) (receipt, error) { return receipt{}, err }

// button is an action, ready to be done to one thing.
type button struct {
	Name, Tone, ID, Subject string
	Ask                     bool
	Fields                  []field
	Values                  map[string]string // that the fields start with
	CSRF, Key, Back         string
}

// offer returns the buttons of those actions that the operator's roles allow.
func (v *visit) offer(id, subject string, wanted ...action) (buttons []button) {
	for _, a := range wanted {
		if v.may(a.role) {
			_, asks := texts["ask."+a.name]
			buttons = append(buttons, button{
				Name: a.name, Tone: a.tone, ID: id, Subject: subject, Ask: asks, Fields: a.fields, CSRF: v.csrf, Key: rand.Text(), Back: v.back(),
			})
		}
	}
	return buttons
}

func (v *visit) may(role operator.Role) bool { return v.session.Operator.Require(role) == nil }

var (
	formKey = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

	errStillRunning = problem.New(problem.Unavailable, "outcome_unknown", "This form was already sent, and has no result yet.")
)

// submit carries a form out once. A second click waits for the first, and is
// shown its receipt. A form that was refused has done nothing, and may be sent again.
func submit(v *visit) error {
	at := slices.IndexFunc(actions, func(a action) bool { return a.name == v.c.Params("action") })
	switch {
	case at < 0:
		return problem.Missing("action")
	case !formKey.MatchString(v.field("key")):
		return problem.Field("key", "is required, and must be 1 to 64 letters or digits")
	case v.field("id") == "":
		return problem.Field("id", "is required")
	}
	hash := sha256.Sum256([]byte(actions[at].name + " " + v.form.String()))
	submission := hex.EncodeToString(hash[:12])

	told, err := v.claim(submission)
	if err == nil && told == nil {
		told, err = v.carryOut(actions[at], submission)
	}
	if err != nil {
		return err
	}
	return v.c.Redirect(amend(cmp.Or(told.To, v.back()), "done", submission), fiber.StatusSeeOther)
}

// claim returns a submission's receipt, or nil if it is this request's to carry out.
func (v *visit) claim(submission string) (*receipt, error) {
	for range 80 {
		tag, err := v.Pool.Exec(v.ctx(), `INSERT INTO console_submissions (session_id, id) VALUES ($1, $2) ON CONFLICT DO NOTHING`, v.session.ID, submission)
		if err != nil || tag.RowsAffected() == 1 {
			return nil, postgres.Explain(err)
		}
		if told, err := v.receiptOf(submission); told != nil || err != nil {
			return told, err
		}
		time.Sleep(100 * time.Millisecond)
	}
	return nil, errStillRunning
}

func (v *visit) carryOut(a action, submission string) (*receipt, error) {
	told, refused := a.call(v, v.field("id"))
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.ctx()), 5*time.Second) // the call may have spent the request's time
	defer cancel()
	if answer, ok := errors.AsType[*refusal](refused); ok && answer.Code == problem.ErrOutcomeUnknown.Code {
		return nil, refused // it may have been done, so the claim stays, and a reload does not do it again
	}
	if refused != nil {
		_, err := v.Pool.Exec(ctx, `DELETE FROM console_submissions WHERE session_id = $1 AND id = $2`, v.session.ID, submission)
		return nil, errors.Join(refused, err)
	}
	told.Action = cmp.Or(told.Action, a.name)
	// The action is done, so a lost receipt is no failure: the page shows the result.
	_, _ = v.Pool.Exec(ctx, `UPDATE console_submissions SET receipt = $3 WHERE session_id = $1 AND id = $2`, v.session.ID, submission, told)
	return &told, nil
}

func (v *visit) receiptOf(submission string) (*receipt, error) {
	if v.session.ID == nil || !formKey.MatchString(submission) {
		return nil, nil
	}
	found, err := postgres.All(v.ctx(), v.Pool, pgx.RowTo[*receipt], `SELECT receipt FROM console_submissions WHERE session_id = $1 AND id = $2`, v.session.ID, submission)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}
