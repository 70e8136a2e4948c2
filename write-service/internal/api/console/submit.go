package console

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/problem"
)

var (
	formKey = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

	errStillRunning = problem.New(problem.Unavailable, "outcome_unknown", "This form was already sent, and has no result yet.")
	errStalePage    = problem.New(problem.Forbidden, "stale_page", "The form is from an earlier sign-in.")
)

// submit carries a form out once. A second click waits for the first, and is
// shown its receipt. A form that was refused has done nothing, and comes back to be sent again.
func submit(v *visit) error {
	a, known := v.action()
	switch {
	case !known:
		return problem.Missing("action")
	case !formKey.MatchString(v.field("key")):
		return problem.Field("key", "is required, and must be 1 to 64 letters or digits")
	case v.field("id") == "":
		return problem.Field("id", "is required")
	}
	hash := sha256.Sum256([]byte(a.name + " " + v.form.String()))
	submission := hex.EncodeToString(hash[:12])

	told, err := v.reserve(submission)
	if err == nil && told == nil {
		told, err = v.carryOut(a, submission)
	}
	if err != nil {
		return v.refuse(a, err)
	}
	return v.c.Redirect(amend(cmp.Or(told.To, v.back()), "done", submission), fiber.StatusSeeOther)
}

// action returns the action that the request's path names.
func (v *visit) action() (_ action, known bool) {
	at := slices.IndexFunc(actions, func(a action) bool { return a.name == v.c.Params("action") })
	if at < 0 {
		return action{}, false
	}
	return actions[at], true
}

// refuseStale gives back a form from before the browser's latest sign-in. It does so only on the browser's word
// that the form was the console's own, or another site could put a filled form in front of an operator.
func (v *visit) refuseStale(err error) error {
	if a, known := v.action(); known && v.c.Get("Sec-Fetch-Site") == "same-origin" {
		return v.refuse(a, errStalePage)
	}
	return err
}

// reserve returns nil if the submission is this request's to carry out. If it is
// another's, it waits for that one's receipt, for eight seconds at most.
func (v *visit) reserve(submission string) (*receipt, error) {
	for range 80 {
		if reserved, err := v.session.Submission(submission).Reserve(v.ctx()); reserved || err != nil {
			return nil, err
		}
		if told, err := v.receiptOf(submission); told != nil || err != nil {
			return told, err
		}
		time.Sleep(100 * time.Millisecond)
	}
	return nil, errStillRunning
}

func (v *visit) carryOut(a action, submission string) (*receipt, error) {
	told, refused := a.command.run(v)
	if problem.CodeOf(refused) == problem.ErrOutcomeUnknown.Code {
		return nil, refused // it may have been done, so it stays reserved, and a reload does not do it again
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.ctx()), 5*time.Second) // the command may have spent the request's time
	defer cancel()
	if refused != nil {
		return nil, errors.Join(refused, v.session.Submission(submission).Release(ctx))
	}
	told.Action = cmp.Or(told.Action, a.name)
	if encoded, err := json.Marshal(told); err == nil {
		// The action is done, so a lost receipt is no failure: the page shows the result.
		_ = v.session.Submission(submission).Finish(ctx, encoded)
	}
	return &told, nil
}

// receiptOf returns nil if the submission has no receipt.
func (v *visit) receiptOf(submission string) (told *receipt, err error) {
	if !formKey.MatchString(submission) {
		return nil, nil
	}
	encoded, err := v.session.Submission(submission).Receipt(v.ctx())
	if encoded == nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &told)
	return told, err
}
