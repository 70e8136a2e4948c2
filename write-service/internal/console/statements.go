package console

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/wonjang/wonjang/contracts/client/opsclient"
	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/calendar"
	"github.com/wonjang/wonjang/write-service/internal/operator"
	"github.com/wonjang/wonjang/write-service/internal/statement"
)

// UploadPath takes a large body, which the app has to allow.
const UploadPath = home + "/statements"

// The fields that come before the file.
const maxFields, maxFieldBytes = 16, 1 << 10

var errNoFile = problem.Field("file", "is required, as the last field of a multipart form")

var statementList = listing{
	name: "statements", headings: []string{"statement", "time", "status", "route", "format", "entries", "matched", "breaks", "warnings", "uploaded_by"},
	fetch: func(v *visit, p part) ([]row, *string, error) {
		reply, err := v.api.ListStatementsWithResponse(v.ctx(), &opsclient.ListStatementsParams{Cursor: p.cursor, Limit: p.limit})
		if err != nil {
			return nil, nil, err
		}
		return rowsOf(reply.JSON200.Items, func(s opsclient.Statement) row {
			var status cell
			if s.Unfinished {
				status = cell{Text: v.say("statement.unfinished"), Tone: "wait"}
			}
			return row{Cells: []cell{
				linkTo("statements", s.StatementID), when(given(s.ReceivedAt)), status, plain(s.Route), plain(s.Format),
				count(s.Entries), count(s.Matched), count(s.Breaks), count(len(s.Warnings)), plain(v.uploaderOf(s)),
			}}
		}), reply.JSON200.NextCursor, nil
	},
	template: "statements",
	more: func(v *visit) (any, error) { // the routes that the operator may upload for
		if !v.may(operator.Acting) {
			return nil, nil
		}
		return v.Routes, nil
	},
}

func (v *visit) uploaderOf(s opsclient.Statement) string {
	return cmp.Or(v.nameOf(s.UploadedBy), v.say("statement.fetched"))
}

func showStatement(v *visit) error {
	reply, err := v.api.GetStatementWithResponse(v.ctx(), v.c.Params("id"))
	if err != nil {
		return err
	}
	return v.renderStatement(*reply.JSON200)
}

func (v *visit) renderStatement(s opsclient.Statement) error {
	return v.render("statement", "statements", struct {
		S        opsclient.Statement
		Uploader string
		Seen     bool
	}{s, v.uploaderOf(s), v.c.Query("seen") != ""})
}

// upload streams a file to the API, which knows a file that it has had before.
// So this form needs no key to be safe from a double click.
func upload(v *visit) error {
	body, err := httpapi.Upload(v.c, statement.MaxBytes+2*maxFields*maxFieldBytes)
	if err != nil {
		return err
	}
	file, err := v.readFields(body)
	if err := cmp.Or(err, v.checkForm(v.field("csrf")), v.checkFields("route", "encoding", "from", "to")); err != nil {
		return err
	}
	if v.may(operator.Acting) {
		// A browser shows no answer until it has sent the whole file.
		defer func() { _, _ = io.Copy(io.Discard, body) }()
	}
	dryRun := v.c.Query("dry_run", "false")
	if err := problem.OneOf(dryRun, []string{"true", "false"}); err != nil {
		return problem.Field("dry_run", err.Error())
	}
	params := opsclient.UploadStatementParams{Route: v.field("route"), Encoding: optional[string](v.field("encoding")), DryRun: new(dryRun == "true")}
	if params.From, err = v.timeField("from"); err != nil {
		return err
	}
	if params.To, err = v.timeField("to"); err != nil {
		return err
	}
	reply, err := v.api.UploadStatementWithBodyWithResponse(v.ctx(), &params, fiber.MIMEOctetStream, io.NopCloser(file))
	switch {
	case file.followed:
		return errNoFile
	case err != nil:
		return err
	case *params.DryRun:
		return v.renderStatement(*reply.JSON200)
	case reply.JSON200 != nil:
		return v.c.Redirect(linkTo("statements", reply.JSON200.StatementID).Link+"?seen=true", fiber.StatusSeeOther)
	}
	return v.c.Redirect(linkTo("statements", reply.JSON201.StatementID).Link, fiber.StatusSeeOther)
}

// readFields reads a multipart form as far as its file.
func (v *visit) readFields(body io.Reader) (*lastPart, error) {
	_, parameters, _ := mime.ParseMediaType(v.c.Get(fiber.HeaderContentType))
	head := &io.LimitedReader{R: body, N: 2 * maxFields * maxFieldBytes}
	parts := multipart.NewReader(head, parameters["boundary"])
	for range maxFields {
		part, err := parts.NextRawPart()
		if err != nil {
			break
		}
		if part.FormName() == "file" {
			head.N += statement.MaxBytes
			return &lastPart{part: part, form: parts}, nil
		}
		value, _ := io.ReadAll(io.LimitReader(part, maxFieldBytes+1)) // the next part has any error
		if v.form.AddBytesV(part.FormName(), value); len(value) > maxFieldBytes {
			return nil, problem.Field(part.FormName(), "is over 1 KiB")
		}
	}
	return nil, errNoFile
}

// lastPart is a form's file. It fails at its end if a field follows, which would come too late to count.
type lastPart struct {
	part     io.Reader
	form     *multipart.Reader
	followed bool
}

func (l *lastPart) Read(into []byte) (int, error) {
	count, err := l.part.Read(into)
	if errors.Is(err, io.EOF) {
		if next, _ := l.form.NextRawPart(); next != nil || l.followed {
			l.followed = true
			return count, errNoFile
		}
	}
	return count, err
}

// timeField reads a datetime-local input, which is in Seoul like every time here.
func (v *visit) timeField(name string) (*time.Time, error) {
	if v.field(name) == "" {
		return nil, nil
	}
	at, err := time.ParseInLocation("2006-01-02T15:04", v.field(name), calendar.Seoul)
	if err != nil {
		return nil, problem.Field(name, "must be a time such as 2026-08-16T09:00")
	}
	return &at, nil
}
