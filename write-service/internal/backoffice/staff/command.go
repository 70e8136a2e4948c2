package staff

import (
	"cmp"
	"context"
	"errors"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/backend"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/domain/mode"
)

// None is the input of a use case that takes none.
type None struct{}

// Request is what an operator has sent to a command.
type Request[Body any] struct {
	// ID names what the command is about, as the operator wrote it: an id, a date or a
	// job's name. Text that is none of those names nothing, and is not found.
	ID   string
	Body Body
	Key  Key
	// Unreadable is why the adapter could not read the request. Such a request still
	// goes to its command, to be audited and refused like any other.
	Unreadable error

	backEnd *backend.Bearer // that sent it, if one did
}

// Command is a use case that changes something.
type Command[Body, Result any] struct {
	role     operator.Role // empty if no member of staff may use it
	action   string
	objectOf func(id string) audit.Object
	handle   handler[Body, Result]

	scope            string // that opens it to back ends, if any does
	handleForBackEnd handler[Body, Result]
}

// handler carries out a command, and records its success in the commit that makes the change.
type handler[Body, Result any] = func(Services, context.Context, audit.Act, Request[Body]) (Result, error)

func command[Body, Result any](role operator.Role, action string, objectOf func(string) audit.Object, handle handler[Body, Result]) Command[Body, Result] {
	return Command[Body, Result]{role: role, action: action, objectOf: objectOf, handle: handle}
}

// Allows reports whether a caller has the command's role.
func (c Command[Body, Result]) Allows(caller Caller) bool {
	return c.handle != nil && caller.operator.Require(c.role) == nil
}

// Do audits the request before anything is done, checks the caller's role or scope, and carries the
// command out. It also audits a refusal, whoever made it. An outage is not a refusal.
func (c Command[Body, Result]) Do(ctx context.Context, caller Caller, request Request[Body]) (result Result, err error) {
	services := *caller.services
	act := caller.origin().Does(c.action, c.objectOf(request.ID))
	if err := services.Committer.Record(ctx, act.Requested()); err != nil {
		return result, err
	}
	request.backEnd = caller.backEnd
	handle, err := c.admit(caller)
	if err = cmp.Or(err, request.Unreadable); err == nil {
		result, err = handle(services, ctx, act, request)
	}
	if refusal, ok := errors.AsType[*problem.Error](err); ok && refusal.Kind != problem.Unavailable {
		return result, cmp.Or(services.Committer.Record(ctx, act.Declined(refusal.Code, nil)), err)
	}
	return result, err
}

// admit returns what carries the command out for a caller, and why they may not have it done.
func (c Command[Body, Result]) admit(caller Caller) (handler[Body, Result], error) {
	if caller.backEnd != nil {
		return c.handleForBackEnd, caller.admitBackEnd(c.scope, mode.SameBank)
	}
	if c.handle == nil {
		return nil, errNotForStaff
	}
	return c.handle, caller.operator.Require(c.role)
}

// byID is for a command about something that exists.
func byID[T id.Any](text string) audit.Object {
	parsed, _ := id.Parse[T](text) // the zero id names nothing
	return audit.On(parsed)
}

// toCreate chooses the new object's id first, so that the records of the request and of its result name one object.
func toCreate[T id.Any](string) audit.Object { return audit.On(id.New[T]()) }

// always is for a command that is about the same object every time.
func always(object audit.Object) func(string) audit.Object {
	return func(string) audit.Object { return object }
}
