//go:build browser

package console_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/korean"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

func inCP949(t *testing.T, text string) string {
	t.Helper()
	return drive.Must(korean.EUCKR.NewEncoder().String(text))(t)
}

func (w window) chooseFile(name, content string) {
	w.t.Helper()
	file := filepath.Join(w.t.TempDir(), name)
	require.NoError(w.t, os.WriteFile(file, []byte(content), 0o600))
	w.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{file}))
}

// fill gives a field a value as a person would. Of a list, it chooses the option whose value has that in it.
func (w window) fill(selector, value string) {
	w.t.Helper()
	run(w, chromedp.Evaluate[bool](fmt.Sprintf(`(value => {
		const field = document.querySelector(%q);
		field.value = field.options ? [...field.options].find(option => option.value.includes(value)).value : value;
		return field.dispatchEvent(new Event("change", {bubbles: true}));
	})(%q)`, selector, value)))
}

// sendInPlace presses a button of the upload form, and waits for the script to show the answer.
func (w window) sendInPlace(button string) {
	w.t.Helper()
	w.do(click(button), chromedp.WaitReady(chromedp.CSS("main[aria-busy=false]")))
}

func (w window) count(selector string) int {
	w.t.Helper()
	return run(w, chromedp.Evaluate[int](fmt.Sprintf(`document.querySelectorAll(%q).length`, selector)))
}

// photographWideAndNarrow also checks that the page lacks no text.
func (w window) photographWideAndNarrow(name string) {
	w.t.Helper()
	assert.NotContains(w.t, w.text("main"), "⟦", name)
	w.do(chromedp.EmulateViewport(390, 800))
	w.photograph(name + "-narrow")
	w.do(chromedp.EmulateViewport(1280, 800))
	w.photograph(name)
}

func TestAFileGoesFromItsQuestionsToItsWithdrawalInABrowser(t *testing.T) {
	t.Parallel()
	for at, language := range []string{"ko", "en"} {
		t.Run(language, func(t *testing.T) {
			shared(t).uploadAndWithdraw(language, func(texts ...string) string { return texts[at] })
		})
	}
}

func (s scene) uploadAndWithdraw(language string, say func(koreanAndEnglish ...string) string) {
	t, payer, w := s.t, s.NewCustomer(100_000), s.window()
	// Inquiries about this payment open its bank's circuit breaker in time, so no other test pays that bank.
	hanging := say("011", "023")
	require.NoError(t, s.SetBankMode(t.Context(), hanging, "hang"))
	paid, silent := send(payer, otherBank("088", "6789"), 21_000, ""), send(payer, otherBank(hanging, "6789"), 7000, "")
	s.becomes(paid, "POSTED")
	s.becomes(silent, "UNKNOWN")
	referenceOf := func(transfer string) string { return s.transfer(drive.Maker, transfer).Attempts[0].Reference }
	// The route's layout is shared with other tests, so this state is the file's own.
	state, stranger := "심사"+strings.ToLower(rand.Text()[:4]), rand.Text()[:8]
	fileWith := func(amount int) string {
		return inCP949(t, fmt.Sprintf("거래일자,참조번호,적요,금액,상태\n%[1]s,%[2]s,월세,%[3]d,완료\n%[1]s,%[4]s,축의금,-7000,완료\n%[1]s,%[5]s,<b>이자</b>,500,%[6]s\n",
			today(), referenceOf(paid), amount, referenceOf(silent), stranger, state))
	}
	w.signIn(s.Operators[drive.Maker].Token)
	w.open("/console/statements?lang=" + language)

	w.chooseFile("12월 명세서.csv", fileWith(-30_000))
	w.fill("[name=to]", "2001-01-02T09:00")
	w.sendInPlace("#show-preview")
	assert.Regexp(t, say(`^\PL*\p{Hangul}|\p{Hangul}\.?$`, `^\P{Hangul}+$`), w.text("[role=alert]"))
	assert.Equal(t, 1, w.count(`[name=to][value="2001-01-02T09:00"]`), "the form is as it was")
	w.photographWideAndNarrow("upload-encoding-" + language)
	w.sendInPlace("#other-encoding")
	assert.Contains(t, w.text("#questions"), state)
	w.photographWideAndNarrow("upload-question-" + language)
	w.fill("#questions select", "not_booked")
	w.fill("[name=to]", "")
	w.sendInPlace("#show-preview")
	assert.Equal(t, say("입금 합계 0원 출금 합계 (수수료 포함) 37,000원 건너뛴 행 1", "Money in 0 KRW Money out, with fees 37,000 KRW Skipped rows 1"), w.text("#totals"))
	assert.Regexp(t, say(`^4행.*\p{Hangul}$`, `^row 4`), w.text("#skipped tbody"))
	assert.Contains(t, w.text("#new-breaks"), "9,000")
	assert.Equal(t, 1, w.count(`#effects [href$="`+silent+`"]`))
	w.photographWideAndNarrow("upload-preview-" + language)
	assert.NotContains(t, s.desk(drive.Support).get("/console/layouts/primary").text("main"), state, "a preview saves nothing")

	w.follow(click("#commit"))
	stored := "/console/statements/" + w.text(".heading .code")
	assert.Contains(t, w.text("#facts"), "12월 명세서.csv")
	assert.Equal(t, "1", w.text("#in-breaks b"))
	assert.Contains(t, w.text("#layout"), state)
	assert.Equal(t, [3]int{1, 2, 1}, [3]int{w.count(`#entries [href*="/breaks/"]`), w.count(`#entries [href*="/transfers/"]`), w.count("#approvals tbody tr")})
	assert.Contains(t, w.text("#approvals"), say("명세서의 3행", "Row 3 of"))
	w.photographWideAndNarrow("statement-" + language)

	preview := func(amount int) {
		w.open("/console/statements")
		w.fill("[name=encoding]", "cp949")
		w.chooseFile("정정.csv", fileWith(amount))
		w.sendInPlace("#show-preview")
	}
	preview(-21_000)
	assert.Contains(t, w.text("#replaced"), "-30,000", "nothing is asked twice")
	assert.Contains(t, w.text("#cleared-breaks"), "9,000")
	w.photographWideAndNarrow("upload-corrected-" + language)
	w.fill("[name=route]", "alternate")
	assert.Zero(t, w.count("#commit"), "what was not previewed cannot be uploaded")
	w.sendInPlace("#show-preview")
	w.fill("#questions select", "not_booked")
	w.sendInPlace("#show-preview")
	assert.Regexp(t, say(`primary.*\p{Hangul}`, "belong to the route primary"), w.text("#warnings"))

	w.follow(click(`#layouts [href$="/primary"]`))
	answer := `#layout form:has([value="` + state + `"]) `
	w.fill(answer+"select", "booked") // which comes before not_booked
	w.follow(click(answer + "button"))
	assert.Equal(t, say("레이아웃을 저장했습니다.", "The layout is saved."), w.text("[role=status]"))
	w.photographWideAndNarrow("layout-" + language)
	preview(-30_000)
	assert.Contains(t, w.text("[role=alert]"), say("다르게 읽힙니다", "reads it differently"))

	w.follow(click("[role=alert] a"))
	w.do(click("[data-action=withdraw]"))
	w.follow(typeIn("dialog[open] [name=reason]", "Wrong amount\r"))
	assert.Contains(t, w.text("#withdrawal"), say("승인을 기다리고", "waits for a second person"))
	assert.Zero(t, w.count("[data-action=withdraw], [data-action=approve]"))
	w.photographWideAndNarrow("statement-withdrawing-" + language)

	w.follow(click("header [method=post] button"))
	w.signIn(s.Operators[drive.Checker].Token)
	w.open("/console/approvals")
	request := `tr:has([href="` + stored + `"]):not(:has([href*="/transfers/"])) `
	assert.Regexp(t, say("명세서 철회", "Withdraw a statement")+".*12월 명세서.csv", w.text(request))
	w.photographWideAndNarrow("approvals-withdrawal-" + language)
	w.do(click(request + "[data-action=approve]"))
	w.follow(click("dialog[open] [type=submit]"))
	checker := s.desk(drive.Checker).withHeader("Accept-Language", language)
	drive.Eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, checker.get("/console/transfers/"+paid).text("#breaks"), say("명세서 철회", "its statement was withdrawn"))
	})
	w.open(stored)
	assert.Equal(t, say("철회됨 0", "Withdrawn 0"), w.text("#status")+" "+w.text("#in-breaks b"))
	w.photographWideAndNarrow("statement-withdrawn-" + language)
	w.open("/console/statements")
	w.photographWideAndNarrow("statements-uploaded-" + language)
}

func TestAnUploadWithNoScriptsInABrowser(t *testing.T) {
	s := shared(t)
	w := s.window(withoutScripts)
	w.signIn(s.Operators[drive.Maker].Token)
	for language, result := range map[string]string{"ko": "거래 건수 1 일치 1 불일치 0", "en": "Entries 1 Matched 1 Breaks 0"} {
		paid := send(s.NewCustomer(900), otherBank("088", "6789"), 900, "")
		s.becomes(paid, "POSTED")
		file := inCP949(t, statementHeadings+statementLine(s.transfer(drive.Maker, paid).Attempts[0].Reference, -900))
		w.open("/console/statements?lang=" + language)
		for _, button := range []string{"#show-preview", "#other-encoding", "#commit"} {
			w.chooseFile("명세서.csv", file)
			w.photograph("upload-plain-" + language)
			w.follow(click(button))
		}
		assert.Equal(t, result, w.text("#result"))
	}
}
