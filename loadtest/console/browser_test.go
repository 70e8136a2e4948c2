//go:build browser

package console_test

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/chromium"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

type step = chromedp.Action[chromedp.Void]

// window is Chromium, on the console. A script's error, or anything that the
// Content-Security-Policy stops, fails the test.
type window struct {
	t    *testing.T
	ctx  context.Context //nolint:containedctx // it is chromedp's handle on the browser
	site string

	faults map[string]bool // that have been reported
}

func (s scene) window(steps ...step) window {
	s.t.Helper()
	ctx := chromium.Start(s.t, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			s.t.Errorf("a script failed: %+v", event.ExceptionDetails.Exception)
		case *log.EventEntryAdded:
			if event.Entry.Source == "security" {
				s.t.Error(event.Entry.Text)
			}
		}
	})
	w := window{s.t, ctx, "http://" + s.Addresses.Ops, map[string]bool{}}
	// The browser lives as long as the context of its first step, so this one has no deadline.
	require.NoError(s.t, chromedp.Do(ctx, append(steps, chromedp.EmulateViewport(1280, 800))...))
	return w
}

var withoutScripts = chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
	_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	return err
})

var inTheDark = chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
	dark := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}
	_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: dark})
	return err
})

func run[T any](w window, action chromedp.Action[T]) T {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.ctx, time.Minute)
	defer cancel()
	return drive.Must(chromedp.Run(ctx, action))(w.t)
}

func (w window) do(steps ...step) {
	w.t.Helper()
	run(w, chromedp.Steps(steps...))
}

// follow takes steps that lead to another page, and waits for it.
func (w window) follow(steps ...step) {
	w.t.Helper()
	w.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, steps...)
		return err
	}))
	w.inspect(true)
}

func (w window) open(path string) { w.follow(chromedp.Navigate(w.site + path)) }

func click(selector string) step { return chromedp.Click(chromedp.CSS(selector)) }

func typeIn(selector, keys string) step { return chromedp.SendKeys(chromedp.CSS(selector), keys) }

func (w window) signIn(token string) {
	w.open("/")
	w.follow(typeIn("[name=token]", token+"\r"))
}

func (w window) text(selector string) string {
	w.t.Helper()
	return strings.Join(strings.Fields(run(w, chromedp.TextContent(chromedp.CSS(selector)))), " ")
}

// photograph saves the page for people to look at, and inspects it as it stands now.
func (w window) photograph(name string) {
	w.t.Helper()
	dir := filepath.Join(testbed.Root(), ".build", "screenshots")
	require.NoError(w.t, os.MkdirAll(dir, 0o755))
	require.NoError(w.t, os.WriteFile(filepath.Join(dir, name+".png"), run(w, chromedp.FullScreenshot(100)), 0o644))
	w.inspect(false)
}

//go:embed inspect.js
var inspection string

// inspect holds the page and its dialogues to the rules of inspect.js, on a telephone and at a desk. Every page
// that a test reaches comes here. One that has just arrived is also fetched and inspected in the other language.
func (w window) inspect(arrived bool) {
	w.t.Helper()
	var size [2]int64
	var faults []string
	script := chromedp.Evaluate[[]string](fmt.Sprintf("(() => {%s\nreturn inspect(%t)})()", inspection, arrived))
	try := func() (err error) {
		ctx, cancel := context.WithTimeout(w.ctx, time.Minute)
		defer cancel()
		if size[0] == 0 {
			if size, err = chromedp.Run(ctx, chromedp.Evaluate[[2]int64](`[innerWidth, innerHeight]`)); err != nil {
				return err
			}
		}
		for _, width := range []int64{390, 1280} {
			resized := chromedp.Do(ctx, chromedp.EmulateViewport(width, 800))
			found, err := chromedp.Run(ctx, script)
			if err := cmp.Or(resized, err); err != nil {
				return err
			}
			faults = append(faults, found...)
		}
		return chromedp.Do(ctx, chromedp.EmulateViewport(size[0], size[1]))
	}
	err := try()
	for tries := 1; err != nil && tries < 10; tries++ { // a page that reloads itself can do so in the middle
		time.Sleep(200 * time.Millisecond)
		err = try()
	}
	require.NoError(w.t, err)
	for _, fault := range faults {
		if _, what, _ := strings.Cut(fault, ": "); !w.faults[what] {
			w.faults[what] = true
			w.t.Error(fault)
		}
	}
}
