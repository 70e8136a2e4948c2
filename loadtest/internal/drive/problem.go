package drive

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Reply is what any generated client returns.
type Reply interface {
	StatusCode() int
	GetBody() []byte
}

// Outcome sums a reply up as its status, and a problem's code and field if it has
// them: "201", "422 insufficient_funds" or "400 invalid_request amount".
func Outcome(reply Reply) string {
	var problem struct{ Code, Field string }
	if reply.StatusCode() >= http.StatusBadRequest { // an account has a code too
		_ = json.Unmarshal(reply.GetBody(), &problem) // any other body has neither
	}
	return strings.TrimSpace(fmt.Sprintf("%d %s %s", reply.StatusCode(), problem.Code, problem.Field))
}

// Tally counts replies by their Outcome.
func Tally[R Reply](replies []R) map[string]int {
	counts := map[string]int{}
	for _, reply := range replies {
		counts[Outcome(reply)]++
	}
	return counts
}

// Result is the Outcome of a call's results. A failed call reads as its error.
func Result[R Reply](reply R, err error) string {
	if err != nil {
		return err.Error()
	}
	return Outcome(reply)
}
