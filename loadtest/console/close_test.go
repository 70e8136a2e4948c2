//go:build browser

package console_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func TestADaysFiguresStatementsAndJobsInABrowser(t *testing.T) {
	s := closedDay(t)
	w := s.window()
	w.signIn(s.Operators[drive.Maker].Token)
	languages := []struct{ code, missing, total, held, once string }{
		{"en", "The route primary has no statement for " + daysAgo(3) + ".", "1,145,000 KRW", "Held money · KRW", "run once"},
		{"ko", "primary 경로의 " + daysAgo(3) + " 명세서가 없습니다.", "1,145,000원", "지급 보류액 · KRW", "한 번 실행"},
	}
	look := func(name string) {
		w.do(chromedp.EmulateViewport(390, 800))
		w.photograph(name + "-narrow")
		w.do(chromedp.EmulateViewport(1280, 800))
		w.photograph(name)
	}
	rows := func() int {
		return run(w, chromedp.Evaluate[int](`document.querySelectorAll("#parts tbody tr").length`))
	}

	for _, in := range languages {
		for _, page := range []string{"overview", "settlements"} {
			w.open("/console/" + page + "?lang=" + in.code)
			assert.Equal(t, in.missing, w.text(".missing"))
			assert.Equal(t, "3", w.text("#queue-missing-statements b"))
			look("close-" + page + "-" + in.code)
		}
		w.follow(click("#queue-missing-statements"))
		look("close-missing-" + in.code)
		w.follow(click("#missing-statements a"))
		assert.Equal(t, []string{"primary", daysAgo(3) + "T00:00", daysAgo(2) + "T00:00"},
			run(w, chromedp.Evaluate[[]string](`["route", "from", "to"].map(name => document.querySelector(".upload").elements[name].value)`)))

		const row = `tr:has([value="fetch_statements"]) `
		w.open("/console/jobs")
		look("close-jobs-" + in.code)
		w.do(click(row + "[data-action=run_job_once]"))
		w.follow(click("dialog[open] [type=submit]"))
		assert.Contains(t, w.text("[role=status]"), in.once)
		s.awaitRunOf("fetch_statements")
	}

	s.settleToday()
	for _, in := range languages {
		w.open("/console/settlements/" + today() + "?lang=" + in.code)
		assert.Equal(t, in.total, w.text("tfoot a"))
		look("close-report-" + in.code)
		w.follow(click("tfoot a"))
		assert.Equal(t, 5, rows())
		look("close-sent-" + in.code)
		w.follow(click("#parts a"))
		assert.Contains(t, w.text("#entries"), "clearing-KRW")

		w.open("/console/trial-balance")
		assert.Equal(t, 2, run(w, chromedp.Evaluate[int](`document.querySelectorAll("main table").length`)))
		look("close-trial-balance-" + in.code)
		w.follow(click("#books-KRW tfoot a"))
		assert.Equal(t, in.held, w.text("h1"))
		assert.Equal(t, 4, rows())
		w.follow(click("#report"))
		w.follow(click(`#books-KRW a[href*="/clearing/"]`))
		assert.NotContains(t, w.text("main"), "⟦")
		look("close-clearing-" + in.code)

		w.open("/console/trial-balance")
		chosen := run(w, chromedp.Evaluate[string](`(field => field.value = field.max)(document.querySelector("#as-of [name=at]"))`))
		w.follow(click("#as-of button"))
		assert.Contains(t, w.text(".heading p"), strings.Replace(chosen, "T", " ", 1))
		assert.Equal(t, 4, run(w, chromedp.Evaluate[int](`document.querySelectorAll("#books-KRW tfoot tr > *").length`)), "with no held money")
		assert.Contains(t, w.text(`#books-KRW tr:has([href*="/funding/"])`), "9,000,000")
		look("close-trial-balance-past-" + in.code)
	}
}
