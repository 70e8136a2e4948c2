package book

import (
	"slices"

	"github.com/wonjang/wonjang/shared/problem"
)

// Command is anything that moves or holds money, or changes who may. It is a plain value
// that says what is asked for, and running it does not change it.
type Command[Result any] interface {
	// Need declares every row that Decide will look at. Reading any other is a bug, and
	// panics, even if another command of the batch has brought that row into the book.
	Need(*Needs)

	// Decide makes the command's changes to the book, and returns its result. It sees what the
	// commands before it in the batch did. It runs again, on a fresh book, if the batch is retried.
	//
	// A *problem.Error is a refusal: the batch commits, with whatever Decide put in the book,
	// such as the audit record of that refusal. Any other error is a bug, and none of the
	// command's changes are kept.
	Decide(*Book) (Result, error)
}

// Weighted is a command that does the work of many, and so leaves less room in its batch.
type Weighted interface {
	// Weight returns how many ordinary commands it counts as.
	Weight() int
}

// Decide runs a command on a book that holds the rows which it needs.
func Decide[Result any](b *Book, command Command[Result]) (Result, error) {
	b.turns++
	b.turn = b.turns
	defer func() { b.turn = 0 }()
	b.Declare(command.Need)
	return command.Decide(b)
}

// Needs takes the declarations of a command. Each Table and Index has a Need method that adds to it.
type Needs struct {
	book *Book
	// observe, if it is set, is told of each key instead, and the book is left as it is.
	observe func(lookup Lookup, wanted bool, rows int)
	// forAnotherBook leaves out the rows that go by the book's Stripe.
	forAnotherBook bool
}

// Declare notes the rows that need asks for, so that the store can load them.
func (b *Book) Declare(need func(*Needs)) { need(&Needs{book: b}) }

// NeedAlso declares rows that a command learns of only while it decides, such as the owner
// of an account. Call it before changing anything, and return its error. Locks are taken in
// one order, so unless the batch has those rows already, the command runs again in a later one.
func (b *Book) NeedAlso(need func(*Needs)) error {
	loaded := true
	need(&Needs{book: b, observe: func(_ Lookup, wanted bool, _ int) { loaded = loaded && wanted }})
	if !loaded {
		return &NeedsMore{Need: need}
	}
	b.Declare(need)
	return nil
}

// NeedsMore is the error of NeedAlso.
type NeedsMore struct{ Need func(*Needs) }

func (*NeedsMore) Error() string { return "the command needs more rows" }

// Unwrap makes it a refusal, which does not stop the rest of the batch.
func (*NeedsMore) Unwrap() error { return problem.ErrUnavailable }

// Count returns how many of the book's rows need would ask for in another book too, through some of the look-ups.
func (b *Book) Count(need func(*Needs), through []Lookup) (count int) {
	need(&Needs{book: b, forAnotherBook: true, observe: func(lookup Lookup, _ bool, rows int) {
		if rows > 0 && slices.Contains(through, lookup) {
			count += rows
		}
	}})
	return count
}
