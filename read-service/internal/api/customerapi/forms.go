package customerapi

import (
	"context"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wonjang/wonjang/read-service/internal/api/document"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/shared/spreadsheet"
)

// form is a way to write a receipt or a statement.
type form struct {
	name        string // which is also a file's extension
	contentType string
	maxEntries  int64 // of a statement
}

var (
	asJSON = form{"json", "application/json; charset=utf-8", 50_000}
	asCSV  = form{"csv", spreadsheet.ContentType, 50_000}
	asPDF  = form{"pdf", "application/pdf", 5_000}

	issued = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "wonjang_documents_total", Help: "Receipts and statements issued, by kind and form.",
	}, []string{"kind", "form"})
)

// chooseForm returns the form that fits Accept best, or the first if there is no preference.
func chooseForm(c *fiber.Ctx, forms ...form) (form, error) {
	c.Vary(fiber.HeaderAccept, fiber.HeaderAcceptLanguage)
	var offers []string
	for _, f := range forms {
		offers = append(offers, f.contentType)
	}
	chosen := c.Accepts(offers...)
	for _, f := range forms {
		if f.contentType == chosen {
			return f, nil
		}
	}
	return form{}, problem.New(problem.NotAcceptable, "not_acceptable", "Accept must allow one of: "+strings.Join(offers, ", ")+".")
}

func languageOf(c *fiber.Ctx) document.Language {
	return document.Accepted(c.Get(fiber.HeaderAcceptLanguage))
}

// sendFile answers with a file to save. Its name must hold nothing that a user wrote.
func sendFile(c *fiber.Ctx, as form, name string, file []byte) error {
	c.Set(fiber.HeaderContentType, as.contentType)
	c.Set(fiber.HeaderContentLanguage, languageOf(c).Tag())
	c.Set(fiber.HeaderContentDisposition, `attachment; filename="`+name+"."+as.name+`"`)
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	return c.Send(file)
}

// A PDF or a long statement takes a core and tens of megabytes, which must not be taken from balances.
// The two kinds of work have their own turns, so that a receipt never waits for a long statement.
var shortWork, longWork = make(turns, 2), make(turns, 1)

// longStatement is the number of entries above which a statement is long work.
const longStatement = 1000

// turns limits how many requests do some work at once.
type turns chan struct{}

// take waits for a turn, for a while, and returns the function that ends it.
func (t turns) take(ctx context.Context) (done func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	select {
	case t <- struct{}{}:
		return func() { <-t }, nil
	case <-ctx.Done():
		return nil, problem.ErrOverloaded
	}
}
