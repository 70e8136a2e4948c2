package promise

import "net/http"

// Slip is a request with one parameter or member that its operation does not take.
type Slip struct {
	Call
	Extra, Named string // what was too much, and the field that the answer named

	Sends, Cancels Key // the payment that it would make, or cancel, if the extra were ignored
}

// nothingIsIgnored is P12: whatever else is broken, such a request is refused by name, and does nothing.
func nothingIsIgnored(e Evidence, complain complain) {
	transfers := e.Ledger.byKey()
	for _, s := range e.Slips {
		if !s.putOff() && (s.Status != http.StatusBadRequest || s.Named != s.Extra) {
			complain("a request with %s was answered %d %s %s", s.Extra, s.Status, s.Code, s.Named)
		}
		if made, found := transfers[s.Sends]; found && s.Sends != (Key{}) {
			complain("%s was made by a request with %s", made.ID, s.Extra)
		}
		if held := transfers[s.Cancels]; held.Reason == "cancelled" && s.Cancels != (Key{}) {
			complain("%s was cancelled by a request with %s", held.ID, s.Extra)
		}
	}
}
