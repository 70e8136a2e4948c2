// Package clearing carries transfers to and from other banks.
//
// Going out, a transfer's hold and its attempt commit first. Dispatcher then makes the call, and
// commits its outcome with ApplyOutcome, whose rules are in evaluate.go. A transfer whose answer
// is lost keeps its hold, and is asked about until its result is proven.
//
// Coming in, Inbound takes other banks' payments and returns, with ApplyCredit and ApplyReturn.
// Two operators can have such a payment sent back. That is a transfer of its own, which goes out like any other.
package clearing
