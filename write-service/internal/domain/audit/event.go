// Package audit records who did what, in the same commit as the deed. A record
// holds ids, codes and amounts, and never a secret, a name, an account number
// or anything that a person typed.
package audit

import (
	"strings"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
)

// Origin is who caused something, and in which request.
type Origin struct {
	ActorType     string
	Actor         uuid.UUID // stored only as a keyed hash
	CorrelationID string
}

// ByCustomer is the origin of a customer's request.
func ByCustomer(customer id.Customer, correlationID string) Origin {
	return Origin{ActorType: "customer", Actor: uuid.UUID(customer), CorrelationID: correlationID}
}

// IsCustomer reports whether o is the origin of a customer's request.
func (o Origin) IsCustomer() bool { return o.ActorType == "customer" }

// ByOperator is the origin of an operator's request.
func ByOperator(operator id.Operator, correlationID string) Origin {
	return Origin{ActorType: "operator", Actor: uuid.UUID(operator), CorrelationID: correlationID}
}

// backEndActor starts the actor type of a back end, which its name completes. That is no person's name.
const backEndActor = "service:"

// ByBackEnd is the origin of a back end's request.
func ByBackEnd(backEnd id.BackEnd, name, correlationID string) Origin {
	return Origin{ActorType: backEndActor + name, Actor: uuid.UUID(backEnd), CorrelationID: correlationID}
}

// BackEndNamedBy returns the name in an actor type, if it is that of a back end.
func BackEndNamedBy(actorType string) (name string, isBackEnd bool) {
	return strings.CutPrefix(actorType, backEndActor)
}

// ByNetwork is the origin of a gateway's request.
func ByNetwork(correlationID string) Origin {
	return Origin{ActorType: "network", CorrelationID: correlationID}
}

// BySystem is the origin of what the bank does by itself, or by a command at its terminal.
func BySystem(job string) Origin { return Origin{ActorType: "system", CorrelationID: job} }

// Object is what an event is about.
type Object struct {
	Type string
	ID   uuid.UUID
}

// On returns the object that an id names. Its type is the id's prefix, such as "trf".
func On[T id.Any](object T) Object {
	return Object{Type: strings.TrimSuffix(object.Prefix(), "_"), ID: uuid.UUID(object)}
}

// Named returns an object that has a name and no id, such as a job.
func Named(kind, name string) Object {
	return Object{Type: kind, ID: uuid.NewSHA1(uuid.Nil, []byte(kind+" "+name))}
}

// Decision is how an action ended.
type Decision string

// The decisions.
const (
	Requested Decision = "requested" // an operator asked; a second record has the result
	Allowed   Decision = "allowed"
	Declined  Decision = "declined"
)

// Act is someone doing something to an object.
type Act struct {
	Origin
	Action string
	Object Object
}

// Does returns an act by this origin.
func (o Origin) Does(action string, object Object) Act {
	return Act{Origin: o, Action: action, Object: object}
}

// Event is one audit record.
type Event struct {
	Act
	Decision Decision
	Reason   string
	Details  any // encoded as JSON; may be nil
}

// Requested returns the event of asking to act.
func (a Act) Requested() Event { return Event{Act: a, Decision: Requested} }

// Allowed returns the event of an act that was done.
func (a Act) Allowed(details any) Event { return Event{Act: a, Decision: Allowed, Details: details} }

// Declined returns the event of an act that was refused with a problem's code.
func (a Act) Declined(code string, details any) Event {
	return Event{Act: a, Decision: Declined, Reason: code, Details: details}
}
