package toolbox

import (
	"context"
	"path/filepath"
)

// Faketime returns the path of libfaketime, with which tests move PostgreSQL's clock and not the machine's.
func (t Toolbox) Faketime(ctx context.Context) (string, error) {
	if err := t.create(); err != nil {
		return "", err
	}
	env := filepath.Join(t.Dir, "libfaketime")
	if target, _ := filepath.EvalSymlinks(t.Dir); !usableByPostgres(t.Dir) || !usableByPostgres(target) {
		env = filepath.Join(rootsTools, "libfaketime")
	}
	return t.ensure(ctx, need{
		what: "libfaketime", conda: []string{"libfaketime"}, apt: []string{"libfaketime"}, env: env,
		find: func() (string, bool) {
			for _, lib := range []string{filepath.Join(env, "lib"), "/usr/lib/*", "/usr/lib64"} {
				if found, _ := filepath.Glob(filepath.Join(lib, "faketime", "libfaketime.so.1")); len(found) > 0 {
					return found[0], true
				}
			}
			return "", false
		},
	})
}
