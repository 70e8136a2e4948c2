package main

import (
	"context"
	"fmt"
	"regexp"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wonjang/wonjang/deploy/sandbox"
)

var theKeys = []target{{name: "keys"}}

// rotations are the steps for each key. Old token keys and routes' secrets stay accepted, since
// the clients keep their tokens for the whole round. The audit key is forced, because the round's
// operators were invited with it less than a quarter of an hour ago.
var rotations = map[string][][]string{
	"token":         {{"add"}, {"activate"}},
	"route/primary": {{"add"}, {"activate"}},
	"seal":          {{"add"}, {"activate"}, {"retire"}},
	"push":          {{"add"}, {"activate"}, {"retire"}},
	"audit":         {{"add"}, {"activate"}, {"retire", "--force"}},
}

// nothingToDo matches the refusals of a long round, in which a file has filled up with previous keys.
var nothingToDo = regexp.MustCompile(`which is the most|there is no next key`)

// rotateKeys repeats each step until it is taken, as other faults make it fail or wait.
func rotateKeys(ctx context.Context, r *round, _ blow) error {
	var rotating errgroup.Group
	for name, steps := range rotations {
		rotating.Go(func() error {
			for _, step := range steps {
				if err := eventually(ctx, time.Second, func() error {
					said, err := r.Command(ctx, sandbox.WriteProgram, append(append([]string{"keys"}, step...), name)...).CombinedOutput()
					if err != nil && !nothingToDo.Match(said) {
						return fmt.Errorf("keys %s %s: %w: %s", step[0], name, err, said)
					}
					return nil
				}); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return rotating.Wait()
}
