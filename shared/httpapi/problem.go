package httpapi

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"time"

	"github.com/gofiber/fiber/v2"
	"golang.org/x/time/rate"

	"github.com/wonjang/wonjang/shared/problem"
)

// Problem is an RFC 9457 problem document.
type Problem struct {
	Type          string `json:"type"`
	Title         string `json:"title"`
	Status        int    `json:"status"`
	Code          string `json:"code"`
	Detail        string `json:"detail"`
	Field         string `json:"field,omitempty"`
	CorrelationID string `json:"correlation_id"`
}

var statusOf = map[problem.Kind]int{
	problem.Invalid:         http.StatusBadRequest,
	problem.Unauthenticated: http.StatusUnauthorized,
	problem.Forbidden:       http.StatusForbidden,
	problem.NotFound:        http.StatusNotFound,
	problem.Conflict:        http.StatusConflict,
	problem.Declined:        http.StatusUnprocessableEntity,
	problem.RateLimited:     http.StatusTooManyRequests,
	problem.Unavailable:     http.StatusServiceUnavailable,
	problem.TooLarge:        http.StatusRequestEntityTooLarge,
	problem.NotAcceptable:   http.StatusNotAcceptable,
	problem.Gone:            http.StatusGone,
}

// Fiber's own messages quote the request, so they are replaced.
var protocolProblems = map[int]problem.Error{
	http.StatusBadRequest:                  {Code: "invalid_request", Detail: "The request is not valid HTTP."},
	http.StatusNotFound:                    {Code: "not_found", Detail: "There is no such path."},
	http.StatusMethodNotAllowed:            {Code: "method_not_allowed", Detail: "The path does not take this method."},
	http.StatusRequestTimeout:              {Code: "request_timeout", Detail: "The request took too long to arrive."},
	http.StatusRequestEntityTooLarge:       {Code: "body_too_large", Detail: fmt.Sprintf("The body is over %d KiB.", maxBody>>10)},
	http.StatusUnsupportedMediaType:        {Code: "unsupported_encoding", Detail: "Send the body with no Content-Encoding."},
	http.StatusRequestHeaderFieldsTooLarge: {Code: "headers_too_large", Detail: fmt.Sprintf("The headers are over %d KiB.", maxHeaders>>10)},
}

// NewProblem returns the document for p. To add members, embed it in a struct
// and pass that to SendProblem.
func NewProblem(c *fiber.Ctx, p *problem.Error) Problem {
	return document(c, statusOf[p.Kind], *p)
}

func document(c *fiber.Ctx, status int, p problem.Error) Problem {
	return Problem{
		Type: "about:blank", Title: http.StatusText(status), Status: status,
		Code: p.Code, Detail: p.Detail, Field: p.Field, CorrelationID: CorrelationID(c),
	}
}

// SendProblem sends a problem document, with the headers that its status calls for.
func SendProblem(c *fiber.Ctx, status int, document any) error {
	switch status {
	case http.StatusUnauthorized:
		c.Set(fiber.HeaderWWWAuthenticate, "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		c.Set(fiber.HeaderRetryAfter, cmp.Or(c.GetRespHeader(fiber.HeaderRetryAfter), "1"))
	}
	return send(c, status, "application/problem+json", document)
}

// An outage fails every request alike, and one line a second says as much.
var outageLog = rate.Sometimes{Interval: time.Second}

func sendError(c *fiber.Ctx, log *slog.Logger, err error) error {
	if p, ok := errors.AsType[*problem.Error](err); ok && p.RetryAfter > 0 {
		c.Set(fiber.HeaderRetryAfter, fmt.Sprintf("%.0f", math.Ceil(p.RetryAfter.Seconds())))
	}
	told := ProblemOf(c, log, err)
	return SendProblem(c, told.Status, told)
}

// ProblemOf returns what a caller is told of any error, and logs one that is the bank's own.
func ProblemOf(c *fiber.Ctx, log *slog.Logger, err error) Problem {
	report := func(level slog.Level) {
		log.Log(c.UserContext(), level, "request failed", "method", c.Method(), "route", c.Route().Path, "error", err)
	}
	if p, ok := errors.AsType[*problem.Error](err); ok {
		if p.Kind == problem.Unavailable {
			outageLog.Do(func() { report(slog.LevelWarn) })
		}
		return NewProblem(c, p)
	}
	if refused, ok := errors.AsType[*fiber.Error](err); ok {
		status := refused.Code
		if _, known := protocolProblems[status]; !known {
			status = http.StatusBadRequest
		}
		return document(c, status, protocolProblems[status])
	}
	report(slog.LevelError)
	return document(c, http.StatusInternalServerError, problem.Error{Code: "internal", Detail: "The bank failed. Quote the correlation id to its operators."})
}
