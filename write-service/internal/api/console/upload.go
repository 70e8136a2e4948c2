package console

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/staff"
	"github.com/wonjang/wonjang/write-service/internal/platform/calendar"
)

// UploadPath takes a large body, which the app has to allow.
const UploadPath = home + "/statements"

// The fields that come before the file, nearly all of which may be answers about its layout.
const maxFields, maxFieldBytes = 256, 1 << 10

var (
	errNoFile   = problem.Field("file", "is required, as the last field of a multipart form")
	errCutShort = problem.Field("body", "did not arrive whole")
	errTooMany  = problem.Field("answer", "may be given 250 times; save so large a layout through the API")
)

// upload streams a file to the back office, which knows a file that it has had before.
// So this form needs no key to be safe from a double click.
func upload(v *visit) error {
	body, err := httpapi.Upload(v.c, staff.MaxUploadBytes+2*maxFields*maxFieldBytes)
	if err != nil {
		return err
	}
	sent, err := v.readFields(body)
	if err := cmp.Or(err, v.checkForm(v.field("csrf")), v.checkFields("route", "encoding", "from", "to")); err != nil {
		return err
	}
	if staff.UploadStatement.Allows(v.session.Caller) {
		// A browser shows no answer until it has sent the whole file.
		defer func() { _, _ = io.Copy(io.Discard, body) }()
	}
	dryRun := v.c.Query("dry_run", "false")
	if err := problem.OneOf(dryRun, []string{"true", "false"}); err != nil {
		return problem.Field("dry_run", err.Error())
	}
	// The button that tries another encoding names it in its address.
	sent.Route, sent.Encoding, sent.DryRun = v.field("route"), v.c.Query("encoding", v.field("encoding")), dryRun == "true"
	if sent.From, err = v.timeField("from"); err != nil {
		return err
	}
	if sent.To, err = v.timeField("to"); err != nil {
		return err
	}
	uploaded, err := staff.UploadStatement.Do(v.ctx(), v.session.Caller, staff.Request[staff.StatementFile]{Body: sent})
	if err != nil || sent.DryRun {
		return v.showUploadForm(sent, uploaded.Statement, err)
	}
	page := linkTo("statements", uploaded.Statement.StatementID).Link
	if !uploaded.Created {
		page += "?seen=true"
	}
	return v.c.Redirect(page, fiber.StatusSeeOther)
}

// readFields reads a multipart form as far as its file, and returns that with its name and the answers about it.
func (v *visit) readFields(body io.Reader) (sent staff.StatementFile, err error) {
	_, parameters, _ := mime.ParseMediaType(v.c.Get(fiber.HeaderContentType))
	head := &io.LimitedReader{R: body, N: 2 * maxFields * maxFieldBytes}
	parts := multipart.NewReader(head, parameters["boundary"])
	for range maxFields + 1 {
		part, err := parts.NextRawPart()
		if err != nil {
			return sent, errNoFile
		}
		if part.FormName() == "file" {
			head.N += staff.MaxUploadBytes
			sent.Name, sent.Content = part.FileName(), &lastPart{part: part, form: parts}
			return sent, nil
		}
		switch value, _ := io.ReadAll(io.LimitReader(part, maxFieldBytes+1)); { // the next part has any error
		case len(value) > maxFieldBytes:
			return sent, problem.Field(part.FormName(), "is over 1 KiB")
		case part.FormName() != "answer":
			v.form.AddBytesV(part.FormName(), value)
		default:
			answer, err := decodeAnswer(value)
			if err != nil {
				return sent, err
			}
			sent.Answers = append(sent.Answers, answer)
		}
	}
	return sent, errTooMany
}

// lastPart is a form's file. It fails at its end if a field follows, which would come too late to count.
type lastPart struct {
	part io.Reader
	form *multipart.Reader
}

func (l *lastPart) Read(into []byte) (int, error) {
	count, err := l.part.Read(into)
	switch {
	case errors.Is(err, io.EOF):
		if next, _ := l.form.NextRawPart(); next != nil {
			return count, errNoFile
		}
	case err != nil && problem.CodeOf(err) == "": // the form broke off inside the file
		return count, errCutShort
	}
	return count, err
}

func (v *visit) timeField(name string) (*time.Time, error) {
	return parseLocalTime(name, v.field(name))
}

// localTime is the layout of a datetime-local input, which is in the bank's time zone like every time here. A browser leaves out seconds that are zero.
const localTime = "2006-01-02T15:04:05"

func parseLocalTime(name, text string) (*time.Time, error) {
	if text == "" {
		return nil, nil
	}
	if strings.Count(text, ":") == 1 {
		text += ":00"
	}
	at, err := time.ParseInLocation(localTime, text, calendar.Zone())
	if err != nil {
		return nil, problem.Field(name, "must be a time such as 2026-08-16T09:00")
	}
	return &at, nil
}
