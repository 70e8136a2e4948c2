//go:build browser

package demo_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/deploy/testbed"
	"github.com/wonjang/wonjang/loadtest/internal/chromium"
	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

const patience = 2 * time.Minute

// window is Chromium, on the sandbox. An error on its console, or a request to another origin, fails the test.
type window struct {
	site
	t   *testing.T
	ctx context.Context //nolint:containedctx // it is chromedp's handle on the browser
}

func (s site) open(t *testing.T, path string) window {
	t.Helper()
	w := window{s, t, chromium.Start(t, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("a script failed: %+v", event.ExceptionDetails.Exception)
		case *runtime.EventConsoleAPICalled:
			assert.NotEqual(t, "error", string(event.Type), "a script logged %+v", event.Args)
		case *log.EventEntryAdded:
			// Chromium reports each of the bank's refusals, such as the 403 that asks for a step-up.
			refusal := strings.HasPrefix(event.Entry.URL, s.url+"/sandbox/forward/") && strings.Contains(event.Entry.Text, "responded with a status of")
			assert.False(t, event.Entry.Level == "error" && !refusal, "%s: %s", event.Entry.URL, event.Entry.Text)
		case *network.EventRequestWillBeSent:
			url := event.Request.URL
			assert.True(t, strings.HasPrefix(url, s.url+"/") || strings.HasPrefix(url, "data:") || strings.HasPrefix(url, "blob:"), "a request went to %s", url)
		}
	})}
	require.NoError(t, chromedp.Do(w.ctx, chromedp.EmulateViewport(1280, 800)))
	w.do(chromedp.Navigate(s.url + path))
	return w
}

func (w window) do(steps ...chromedp.Action[chromedp.Void]) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	require.NoError(w.t, chromedp.Do(ctx, steps...))
}

// evaluate returns the value of a JavaScript expression, which may use await.
func evaluate[T any](w window, expression string) T {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	return drive.Must(chromedp.Run(ctx, chromedp.Evaluate[T]("(async () => ("+expression+"))()", chromedp.EvalAwaitPromise)))(w.t)
}

// text returns what can be seen of the elements that match, on one line.
func (w window) text(selector string) string {
	w.t.Helper()
	seen := evaluate[string](w, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText).join(" ")`, selector))
	return strings.Join(strings.Fields(seen), " ")
}

// sees waits until the text of the elements matches a regular expression.
func (w window) sees(selector, pattern string) {
	w.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if assert.Regexp(new(assert.CollectT), pattern, w.text(selector)) {
			return
		}
	}
	require.Regexp(w.t, pattern, w.text(selector), "%s, on a page that says: %s", selector, w.text("body"))
}

// press does not sit through the second for which a button that has just appeared is off.
func (w window) press(selector string) {
	w.t.Helper()
	w.awaitButton(selector)
	w.do(chromedp.Click(chromedp.CSS(selector)))
}

func (w window) awaitButton(selector string) {
	w.t.Helper()
	w.sees(selector, ".")
	evaluate[any](w, fmt.Sprintf(`document.querySelector(%q).getAnimations().forEach(fade => fade.finish()), true`, selector))
	w.sees(selector+":not(:disabled)", ".")
}

func (w window) choose(selector, value string) {
	w.t.Helper()
	evaluate[any](w, fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("input", {bubbles: true}))`, selector, value))
}

func (w window) fill(selector, value string) {
	w.t.Helper()
	w.do(chromedp.Focus(chromedp.CSS(selector)))
	require.True(w.t, evaluate[bool](w, fmt.Sprintf(`document.activeElement.select(), document.execCommand("insertText", false, %q)`, value)))
}

// photograph checks that the page fits the window, and saves it for people to look at.
func (w window) photograph(name string) {
	w.t.Helper()
	assert.Zero(w.t, evaluate[int](w, `document.documentElement.scrollWidth - document.documentElement.clientWidth`), "%s is too wide", name)
	evaluate[any](w, `document.querySelectorAll("[data-guarded]").forEach(button => button.getAnimations().forEach(fade => fade.finish())), true`)
	path := filepath.Join(testbed.Root(), ".build", "screenshots", name+".png")
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(w.t, os.WriteFile(path, drive.Must(chromedp.Run(w.ctx, chromedp.FullScreenshot(100)))(w.t), 0o644))
}
