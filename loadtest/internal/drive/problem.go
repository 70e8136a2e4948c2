package drive

import (
	"encoding/json"
	"fmt"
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
	_ = json.Unmarshal(reply.GetBody(), &problem) // any other body has neither
	return strings.TrimSpace(fmt.Sprintf("%d %s %s", reply.StatusCode(), problem.Code, problem.Field))
}
