package staff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/typed"
	"github.com/wonjang/wonjang/write-service/internal/backoffice/operator"
	"github.com/wonjang/wonjang/write-service/internal/domain/approval"
	"github.com/wonjang/wonjang/write-service/internal/domain/audit"
	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// The limits of an upload, which an adapter has to allow.
const (
	UploadBudget   = reconcile.TimeLimit
	MaxUploadBytes = statement.MaxBytes
)

const longestFileName = 255

// NoReference starts the reference of a line that its file gave none.
const NoReference = reconcile.NoReference

// StatementFile is a route's statement, as an operator uploads it.
type StatementFile struct {
	Route    string
	Name     string // may be empty
	Content  io.Reader
	Encoding string     // of a CSV file; the route's, if it is empty
	From, To *time.Time // the time of which the file has every line, if the operator knows better than the file
	DryRun   bool       // only say what it would do
	// Answers join the route's layout for this file, and are saved in it once the file is taken in.
	Answers []statement.Answer
}

// UploadedStatement is the result of an upload.
type UploadedStatement struct {
	Statement Statement
	Created   bool // false for a dry run, and for a file that was uploaded before
}

func (s Services) uploadStatement(ctx context.Context, act audit.Act, r Request[StatementFile]) (UploadedStatement, error) {
	file, err := s.parseFile(r.Body)
	if err != nil {
		return UploadedStatement{}, err
	}
	if r.Key.Text != "" && !file.DryRun { // a dry run creates nothing, and leaves its key free
		file.Body = s.reserveKeyAtEnd(ctx, act, r.Key, file)
	}
	uploaded, seen, err := s.Statements.Upload(ctx, act, file)
	return UploadedStatement{Statement: statementView(uploaded, true), Created: !seen && !file.DryRun}, err
}

func (s Services) parseFile(sent StatementFile) (reconcile.File, error) {
	file := reconcile.File{
		Route: sent.Route, Name: typed.Normal(sent.Name), Body: sent.Content, Period: statement.Period{From: utc(sent.From), To: utc(sent.To)},
		DryRun: sent.DryRun, Answers: sent.Answers,
	}
	var checks problem.Checks
	checks.Field("route", problem.OneOf(sent.Route, slices.Sorted(maps.Keys(s.Network.Routes))))
	if file.Name != "" {
		checks.Field("file_name", typed.CheckLine(file.Name, longestFileName))
	}
	if sent.Encoding != "" {
		checks.Field("encoding", file.Encoding.UnmarshalText([]byte(sent.Encoding)))
	}
	if sent.From != nil && sent.To != nil && !sent.From.Before(*sent.To) {
		checks.Field("from", errors.New("must be before to"))
	}
	return file, checks.Err()
}

// reserveKeyAtEnd returns the file's content, which fails at its end if the key was used for
// another file. The file's hash is not known before then, and nothing is stored before then.
func (s Services) reserveKeyAtEnd(ctx context.Context, act audit.Act, key Key, file reconcile.File) io.Reader {
	hash := sha256.New() // hashes are stored for ever, so this text never changes
	fmt.Fprintf(hash, "/ops/v1/statements\x00%s\x00%s\x00%d\x00%d\x00", file.Route, file.Encoding, file.Period.From.Unix(), file.Period.To.Unix())
	return checkedAtEnd{io.TeeReader(file.Body, hash), func() error {
		key.Hash = hash.Sum(nil)
		_, err := idToCreate(ctx, s.Pool, act, key, id.Statement(act.Object.ID)) // a repeated file is known by its content
		return err
	}}
}

// checkedAtEnd is a reader that ends with its check's error, if there is one.
type checkedAtEnd struct {
	content io.Reader
	check   func() error
}

func (r checkedAtEnd) Read(into []byte) (int, error) {
	count, err := r.content.Read(into)
	if errors.Is(err, io.EOF) {
		return count, cmp.Or(r.check(), err)
	}
	return count, err
}

func (s Services) listStatements(ctx context.Context, reader operator.Operator, wanted Selection[None, id.Statement]) (Page[Statement, id.Statement], error) {
	return pageByID(wanted,
		func(before id.Statement, limit int) ([]reconcile.Statement, error) {
			return reconcile.ListStatements(ctx, s.Pool, before, limit)
		},
		func(found reconcile.Statement) (id.Statement, Statement) {
			view := statementView(found, reader.SeesUnmasked())
			view.Skipped, view.Layout = nil, nil // which may be long
			return found.ID, view
		})
}

func (s Services) getStatement(ctx context.Context, reader operator.Operator, wanted id.Statement) (Statement, error) {
	found, err := reconcile.FindStatement(ctx, s.Pool, wanted)
	return statementView(found, reader.SeesUnmasked()), err
}

// listStatementLines returns a page of a statement's lines.
func (s Services) listStatementLines(ctx context.Context, reader operator.Operator, wanted Selection[id.Statement, reconcile.LineCursor]) (page Page[opsmodel.StatementLine, reconcile.LineCursor], err error) {
	lines, next, err := s.Statements.ListLines(ctx, wanted.Filter, wanted.After, wanted.Limit)
	page.Items, page.Next = viewsOf(lines, func(l reconcile.Line) opsmodel.StatementLine { return lineView(l, reader.SeesUnmasked()) }), next
	return page, err
}

func (s Services) requestWithdrawal(ctx context.Context, act audit.Act, r Request[opsmodel.Withdrawal]) (opsmodel.Approval, error) {
	if err := typed.CheckLine(r.Body.Reason, longestReason); err != nil {
		return opsmodel.Approval{}, problem.Field("reason", err.Error())
	}
	return s.storeRequest(ctx, act, r.Key, approval.Request{Kind: approval.Withdrawal, Statement: id.Statement(act.Object.ID), Reason: r.Body.Reason})
}
