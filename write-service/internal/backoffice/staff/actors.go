package staff

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/timeline"
)

// The operators among whom a timeline's are looked for, newest first.
const rosterPages, rosterPageSize = 20, 1000

// nameOperators adds to each item the operator who did it. An audit record has only a keyed
// hash of their id, so each operator's is worked out until every item has its own.
func (s Services) nameOperators(ctx context.Context, items []timeline.Item) error {
	unnamed := slices.DeleteFunc(slices.Clone(items), func(item timeline.Item) bool { return item.Operator == nil && item.Details["operator_id"] == nil })
	before := id.Operator(uuid.Max)
	for page := 0; page < rosterPages && len(unnamed) > 0; page++ {
		operators, err := s.Roster.List(ctx, before, rosterPageSize)
		if err != nil || len(operators) == 0 {
			return err
		}
		for _, who := range operators {
			pseudonyms := s.Trail.Pseudonyms(uuid.UUID(who.ID))
			unnamed = slices.DeleteFunc(unnamed, func(item timeline.Item) bool {
				theirs := item.Details["operator_id"] == who.ID || slices.ContainsFunc(pseudonyms, func(p []byte) bool { return slices.Equal(p, item.Operator) })
				if theirs {
					item.Details["operator_id"], item.Details["operator_name"] = who.ID, who.Name
				}
				return theirs
			})
			before = who.ID
		}
	}
	return nil
}
