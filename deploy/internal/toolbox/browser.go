package toolbox

import (
	"context"
	"os/exec"
	"path/filepath"
)

// Browser returns the path of Chromium or Chrome, on a machine that has a Korean font.
// conda-forge has no build of it, so it comes from apt or is already there.
func (t Toolbox) Browser(ctx context.Context) (string, error) {
	return t.ensure(ctx, need{
		what: "Chromium and a Korean font", apt: []string{"chromium", "fontconfig", "fonts-noto-cjk"}, env: filepath.Join(t.Dir, "chromium"),
		find: func() (string, bool) {
			if fonts, _ := exec.CommandContext(ctx, "fc-list", ":lang=ko").Output(); len(fonts) == 0 {
				return "", false
			}
			for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
				if path, err := exec.LookPath(name); err == nil {
					return path, true
				}
			}
			return "", false
		},
	})
}
