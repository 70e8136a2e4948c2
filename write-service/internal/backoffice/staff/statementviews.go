package staff

import (
	"time"

	"github.com/wonjang/wonjang/write-service/internal/interbank/reconcile"
	"github.com/wonjang/wonjang/write-service/internal/interbank/statement"
	"github.com/wonjang/wonjang/write-service/internal/platform/opsmodel"
)

// Statement is a statement's view. Its texts are in English, so it also has them as messages, for the console to word.
type Statement struct {
	opsmodel.Statement
	WarningMessages []statement.Message `json:"-"`
	SkippedMessages []statement.Message `json:"-"`
	Answers         []statement.Answer  `json:"-"` // of the layout that it was read with
}

func statementView(s reconcile.Statement, unmasked bool) Statement {
	view := Statement{WarningMessages: messagesView(s.Warnings, unmasked), Statement: opsmodel.Statement{
		StatementID: s.ID, Route: s.Route, Format: s.Format, Entries: s.Entries, Matched: s.Matched, Breaks: s.Breaks, Requests: s.Requests,
		Periods:    viewsOf(s.Periods, func(p statement.Period) opsmodel.Period { return opsmodel.Period(p) }),
		UploadedBy: s.UploadedBy, ReceivedAt: s.ReceivedAt, Unfinished: s.Unfinished,
		LinesInBreaks: s.LinesInBreaks, WithdrawnAt: s.WithdrawnAt, WithdrawalID: s.Withdrawal,
		Effects: viewsOf(s.Effects, func(e reconcile.Effect) opsmodel.StatementEffect {
			return opsmodel.StatementEffect{TransferID: e.Transfer, Becomes: string(e.Becomes), ApprovalID: e.Request}
		}),
	}}
	view.Warnings = statement.Texts(view.WarningMessages, statement.English)
	if r := s.Reading; r != nil {
		view.FileName, view.Accounts = freeText(r.FileName, unmasked), accountsView(r.Accounts, unmasked)
		view.Currency, view.MoneyIn, view.MoneyOut, view.SkippedCount = r.Currency, &r.MoneyIn, &r.MoneyOut, &r.SkippedCount
		view.SkippedMessages = messagesView(r.Skipped, unmasked)
		view.Skipped = viewsOf(view.SkippedMessages, func(m statement.Message) opsmodel.SkippedRow {
			return opsmodel.SkippedRow{Row: m.Where.Number(), Where: m.Where.In(statement.English), Why: m.Reason(statement.English)}
		})
		layout, answers := layoutView(r.Layout, unmasked)
		view.Layout, view.Answers = &layout, answers
	}
	if s.Preview != nil {
		view.Preview = previewView(*s.Preview)
	}
	return view
}

func messagesView(messages []statement.Message, unmasked bool) []statement.Message {
	if unmasked {
		return messages
	}
	return viewsOf(messages, statement.Message.Masked)
}

// previewView masks nothing, since its reader has just sent the file.
func previewView(p reconcile.Preview) *opsmodel.StatementPreview {
	line := func(l reconcile.Line) opsmodel.StatementLine { return lineView(l, true) }
	previewed := func(b reconcile.Break) opsmodel.NewBreak {
		return opsmodel.NewBreak{
			BreakID: b.ID, Reference: b.Reference, TransferID: b.Transfer, Amount: b.Amount, Ours: b.Ours, Theirs: b.Theirs, Currency: b.Currency,
			SuggestedCause: opsmodel.BreakCause(b.Suggested), Urgent: b.Urgent,
		}
	}
	return &opsmodel.StatementPreview{
		Lines: viewsOf(p.Lines, line), NewBreaks: viewsOf(p.NewBreaks, previewed), SameAsStatementID: p.Repeats,
		ClearedBreaks: p.ClearedBreaks, BreaksToClear: viewsOf(p.BreaksToClear, previewed),
		ReplacedLines: p.ReplacedLines, LinesToReplace: viewsOf(p.LinesToReplace, line),
		OtherRoutes: viewsOf(p.OtherRoutes, func(o reconcile.OtherRoute) opsmodel.OtherRoute {
			return opsmodel.OtherRoute{Route: o.Route, References: o.References, Account: o.Account}
		}),
	}
}

func lineView(l reconcile.Line, unmasked bool) opsmodel.StatementLine {
	return opsmodel.StatementLine{
		StatementID: l.Statement, Row: l.Row, Reference: maskReference(l.Reference, unmasked), Date: l.Day.Format(time.DateOnly), BookedAt: l.At.UTC(),
		Amount: l.Amount, Currency: l.Currency, Times: l.Times, Note: freeText(l.Note, unmasked),
		Matches: l.Matches, Replaced: l.Replaced, Differs: l.Differs, BreakID: l.Break, TransferID: l.Transfer,
	}
}
