package events

import (
	"fmt"
	"slices"
	"testing"
)

func TestATrailSeesEveryLossAndNoOther(t *testing.T) {
	t.Parallel()
	link := func(page int64, after, id string, parts ...string) Link {
		return Link{Page: page, After: after, ID: id, Parts: parts}
	}
	a, b, c := link(1, "", "a"), link(2, "a", "b"), link(3, "b", "c")
	var retries []Link
	for n := range 3 * mostSeen {
		retries = append(retries, link(2, "a", fmt.Sprint("retry ", n)))
	}
	for name, test := range map[string]struct {
		links []Link // all in order, but for the last
		last  Step
	}{
		"one after another":                    {[]Link{a, b, c}, InOrder},
		"idle in between":                      {[]Link{link(1, "", ""), a, link(2, "a", ""), link(2, "a", ""), b}, InOrder},
		"a duplicate":                          {[]Link{a, b, b, c}, InOrder},
		"a rival's try comes second":           {[]Link{a, b, link(2, "a", "rival"), c}, InOrder},
		"many tries that failed":               {slices.Concat([]Link{a}, retries, []Link{b, c}), InOrder},
		"messages with no link":                {[]Link{{}, a, {}, b}, InOrder},
		"parts in any order":                   {[]Link{a, link(2, "a", "b2"), link(2, "a", "b1"), link(2, "a", "b", "b1", "b2"), c}, InOrder},
		"a paused relay wakes":                 {[]Link{a, b, c, link(2, "a", "rival")}, Late},
		"the first page is lost":               {[]Link{b}, Gap},
		"a page is lost":                       {[]Link{a, c}, Gap},
		"a page is lost, and the bank is idle": {[]Link{a, link(2, "a", ""), link(3, "b", "")}, Gap},
		"only the try that did not count came": {[]Link{a, link(2, "a", "rival"), c}, Gap},
		"a part is lost":                       {[]Link{a, link(2, "a", "b1"), link(2, "a", "b", "b1", "b2")}, Gap},
		"only the parts came":                  {[]Link{a, link(2, "a", "b1"), c}, Gap},
		"another history":                      {[]Link{a, b, link(2, "other", "")}, Gap},
	} {
		var trail Trail
		for i, l := range test.links {
			var got Step
			want := InOrder
			if i == len(test.links)-1 {
				want = test.last
			}
			if trail, got = trail.Follow(l); got != want || len(trail.Seen) > mostSeen {
				t.Errorf("%s: message %d is step %d, not %d, and leaves %d ids", name, i, got, want, len(trail.Seen))
			}
		}
	}
}
