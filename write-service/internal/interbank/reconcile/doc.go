// Package reconcile compares the bank's books with each route's statements.
//
// The unit of comparison is one reference on one route: all that the bank has under it ("our
// side") against all that the statements show under it ("their side"). A statement fetched from
// the network can settle a payment that had no result. An uploaded one is one person's word, so
// it can only ask a second operator to. Any other difference becomes a break, for a person.
//
// A file passes through reconciler.go, stage.go and match.go, or preview.go if it is only tried. The
// rules are pure functions, in ourside.go, theirside.go, merge.go, compare.go and decide.go.
package reconcile
