package customer

import (
	"errors"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
)

const longestExternalID = 255

// CheckExternalID accepts what another system may know a customer by. It is compared exactly, so it has no space at either end.
func CheckExternalID(text string) error {
	if err := typed.CheckLine(text, longestExternalID); err != nil {
		return err
	}
	if strings.TrimSpace(text) != text {
		return errors.New("must not start or end with a space")
	}
	return nil
}

// ExternalIDTakenError refuses an external id that another customer has.
type ExternalIDTakenError struct{ Holder id.Customer }

func (e *ExternalIDTakenError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the problem that a caller is told.
func (e *ExternalIDTakenError) Unwrap() error {
	return &problem.Error{
		Kind: problem.Conflict, Code: "external_id_taken", Field: "external_id", Detail: "Customer " + e.Holder.String() + " has this external id.",
	}
}
