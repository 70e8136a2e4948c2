package customerapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofiber/fiber/v2"
	"golang.org/x/sync/semaphore"

	"github.com/wonjang/wonjang/shared/httpapi"
	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/shared/problem"
	"github.com/wonjang/wonjang/write-service/internal/api/customerapi/model"
	"github.com/wonjang/wonjang/write-service/internal/domain/bulk"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/retail/batchfile"
	"github.com/wonjang/wonjang/write-service/internal/retail/session"
)

const (
	batchesPath = "/v1/batches"
	previewPath = "/v1/batches/preview"

	maxBatchBytes = 8 << 20
	uploadBudget  = time.Minute
)

// UploadPaths are those whose bodies may be larger than usual.
var UploadPaths = []string{batchesPath, previewPath}

// parsing bounds the memory and the processor time that large bodies can take from transfers.
var parsing = semaphore.NewWeighted(2)

// withLargeBody reads a request's whole body, and then waits for its turn to parse it.
func withLargeBody(c *fiber.Ctx, parse func(body []byte) error) error {
	body, err := httpapi.WholeUpload(c, maxBatchBytes)
	if err != nil {
		return err
	}
	if parsing.Acquire(c.UserContext(), 1) != nil {
		return problem.ErrOverloaded
	}
	defer parsing.Release(1)
	return parse(body)
}

// readBatch reads a batch from JSON, or from a file and the query. It also returns what was left out of a file.
func (a API) readBatch(c *fiber.Ctx) (request bulk.Request, skipped []model.FileNote, err error) {
	err = withLargeBody(c, func(body []byte) (err error) {
		// The body says which it is, since a phone's file picker gives a CSV file all sorts of types.
		isJSON := bytes.HasPrefix(bytes.TrimLeft(body, "\uFEFF \t\r\n"), []byte("{")) || strings.HasPrefix(c.Get(fiber.HeaderContentType), fiber.MIMEApplicationJSON)
		if isJSON {
			request, err = readBatchJSON(c, body)
		} else {
			request, skipped, err = a.readBatchFile(c, body)
		}
		return err
	})
	if err == nil {
		err = request.CheckTotal()
	}
	return request, skipped, err
}

func readBatchJSON(c *fiber.Ctx, text []byte) (request bulk.Request, err error) {
	for _, name := range []string{"source_account_id", "currency", "total", "max_fee"} {
		if c.Query(name) != "" {
			return request, problem.Field(name, "is a parameter only for a file; JSON has it in the body")
		}
	}
	var counted struct {
		Items []struct{} `json:"items"` // which take no memory, however many there are
	}
	_ = json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &counted) // Decode names any fault
	if len(counted.Items) > bulk.MaxLines {
		return request, problem.Field("items", fmt.Sprintf("has %d lines, and a batch can have %d", len(counted.Items), bulk.MaxLines))
	}
	var body model.BatchRequest
	c.Request().SetBodyRaw(text)
	if err := httpapi.Decode(c, &body); err != nil {
		return request, err
	}
	var checks problem.Checks
	request = readBatchHead(&checks, body.SourceAccountID, body.Currency, body.Total)
	request.MaxFee = body.MaxFee
	checks.Field("max_fee", transfer.CheckMaxFee(body.MaxFee))
	checks.Require("items", len(body.Items) > 0)
	for i, item := range body.Items {
		place := "items." + strconv.Itoa(i) + "."
		checks.Require(place+"destination", item.Destination != model.Destination{})
		request.Lines = append(request.Lines, bulk.Line{Destination: readDestination(&checks, place+"destination.", item.Destination), Amount: item.Amount, Memo: item.Memo})
		checks.Field(place+"amount", transfer.CheckAmount(item.Amount))
		checks.Field(place+"memo", transfer.CheckMemo(item.Memo))
	}
	return request, checks.Err()
}

func readBatchHead(checks *problem.Checks, source, currency string, total money.Amount) (request bulk.Request) {
	var err error
	request.Source, err = httpapi.MemberID[id.Account](source)
	checks.Field("source_account_id", err)
	request.Currency, err = money.ParseCurrency(currency)
	checks.Field("currency", err)
	request.Total = total
	checks.Field("total", transfer.CheckAmount(total))
	return request
}

func (a API) readBatchFile(c *fiber.Ctx, content []byte) (bulk.Request, []model.FileNote, error) {
	var checks problem.Checks
	total, _ := strconv.ParseInt(c.Query("total"), 10, 64) // what is not a number is refused as zero is
	request := readBatchHead(&checks, c.Query("source_account_id"), c.Query("currency"), money.Amount(total))
	maxFee, err := httpapi.QueryInt(c, "max_fee", 0, 0, int64(money.MaxAmount))
	if err := cmp.Or(checks.Err(), err); err != nil {
		return request, nil, err
	}
	request.MaxFee = money.Amount(maxFee)
	file, err := a.fileReader(request.Currency).Read(content)
	for _, item := range file.Items {
		request.Lines = append(request.Lines, item.Line)
	}
	return request, notesOf(file.Skipped), err
}

func (a API) fileReader(currency money.Currency) batchfile.Reader {
	return batchfile.Reader{BankCode: a.BankCode, Network: a.Network, Currency: currency}
}

func (a API) previewBatch(c *fiber.Ctx, caller session.Caller) error {
	currency, err := money.ParseCurrency(c.Query("currency", string(money.KRW)))
	if err != nil {
		return problem.Field("currency", err.Error())
	}
	if err := a.confirmSession(c, caller, nil); err != nil {
		return err
	}
	var file batchfile.File
	if err := withLargeBody(c, func(body []byte) (err error) {
		file, err = a.fileReader(currency).Read(body)
		return err
	}); err != nil {
		return sendFileProblem(c, err)
	}
	preview := model.BatchPreview{Currency: currency, Total: file.Total, Skipped: notesOf(file.Skipped)}
	for _, item := range file.Items {
		preview.Items = append(preview.Items, model.FileItem{
			Row: item.Row, Name: item.Name, Destination: destinationOf(item.Destination), Amount: item.Amount, Memo: item.Memo,
		})
	}
	return httpapi.Send(c, fiber.StatusOK, preview)
}

func notesOf(notes []batchfile.Note) (views []model.FileNote) {
	for _, note := range notes {
		views = append(views, model.FileNote{Row: note.Row, Code: note.Code, Why: note.Why})
	}
	return views
}

// sendFileProblem answers with the rows for which a file was refused. It returns any other error as it is.
func sendFileProblem(c *fiber.Ctx, err error) error {
	refusal, isOfFile := errors.AsType[*batchfile.Refusal](err)
	if !isOfFile {
		return err
	}
	return httpapi.SendProblem(c, fiber.StatusBadRequest, struct {
		httpapi.Problem
		Rows []model.FileNote `json:"rows"`
	}{httpapi.NewProblem(c, problem.Field("body", "cannot be read: "+refusal.Error())), notesOf(refusal.Faults)})
}
