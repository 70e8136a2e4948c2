//go:build browser

package console_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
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
	w := window{s.t, ctx, "http://" + s.Addresses.Ops}
	// The browser lives as long as the context of its first step, so this one has no deadline.
	require.NoError(s.t, chromedp.Do(ctx, append(steps, chromedp.EmulateViewport(1360, 800))...))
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

// photograph saves the page for people to look at, and checks that it fits the window.
func (w window) photograph(name string) {
	w.t.Helper()
	dir := filepath.Join(testbed.Root(), ".build", "screenshots")
	require.NoError(w.t, os.MkdirAll(dir, 0o755))
	require.NoError(w.t, os.WriteFile(filepath.Join(dir, name+".png"), run(w, chromedp.FullScreenshot(100)), 0o644))
	// On a telephone, tables may scroll inside their panels.
	assert.True(w.t, run(w, chromedp.Evaluate[bool](`[...document.querySelectorAll(innerWidth > 1000 ? "html, .panel" : "html")]
		.every(box => box.scrollWidth <= box.clientWidth)`)), "%s is too wide", name)
}
