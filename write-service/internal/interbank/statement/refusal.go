package statement

import (
	"errors"
	"strings"

	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

// LayoutNeeded is the code of the problem of a file that cannot be read until someone answers some questions.
const LayoutNeeded = "layout_needed"

// Refusal is why a file or a layout was refused. It unwraps to a problem, which says the same in English.
type Refusal struct {
	Message   Message
	Questions []Question // only if the problem is LayoutNeeded
}

func (r *Refusal) Error() string { return r.Unwrap().Error() }

func (r *Refusal) Unwrap() error {
	switch {
	case len(r.Questions) > 0:
		sentences := []string{"The file cannot be read until the route's layout says more."}
		for _, q := range r.Questions {
			sentences = append(sentences, q.inFull())
		}
		return &problem.Error{Kind: problem.Invalid, Code: LayoutNeeded, Detail: strings.Join(sentences, " "), Field: "body"}
	case strings.HasPrefix(string(r.Message.Code), "layout_"):
		return problem.Field("layout", "is wrong: "+r.Message.String())
	}
	return problem.Field("body", "cannot be read: "+r.Message.String())
}

// worded returns a fault that package tablefile found as a message. Any other error is returned as it is.
func worded(err error) error {
	if fault, isFault := errors.AsType[tablefile.Fault](err); isFault {
		return Code(fault.Code).with(fault.Args...).at(Place{Row: fault.Row, Line: fault.Line})
	}
	return err
}

// located gives a fault its place, unless it has one. Any other error is returned as it is.
func located(err error, where Place) error {
	if fault, isFault := errors.AsType[Message](err); isFault && fault.Where == (Place{}) {
		return fault.at(where)
	}
	return err
}

// refusalOf returns the error with which Read ends, if any. Open questions come before a fault, which their answers may remove.
func (r *fileReader) refusalOf(err error) error {
	fault, isFault := errors.AsType[Message](err)
	switch {
	case err != nil && !isFault:
		return err
	case len(r.questions) > 0:
		return &Refusal{Message: answersNeeded.with(), Questions: r.questions}
	case isFault:
		return &Refusal{Message: r.inMember(fault)}
	}
	return nil
}
