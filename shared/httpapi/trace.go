package httpapi

import (
	"github.com/gofiber/fiber/v2"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/wonjang/wonjang/shared/telemetry"
)

// startSpan gives a request a span, if it is chosen for tracing. It returns nil if not.
func startSpan(c *fiber.Ctx) trace.Span {
	if !telemetry.TracesAreOn() || c.Path() == "/healthz" || c.Path() == "/readyz" {
		return nil
	}
	ctx, span := telemetry.StartRequest(c.UserContext(), c.Method(), c.Get(telemetry.TraceparentHeader))
	if !span.IsRecording() {
		return nil
	}
	c.SetUserContext(ctx)
	return span
}

// endSpan names a request by its route, since a path or a query can hold an account number.
func endSpan(c *fiber.Ctx, span trace.Span) {
	route, status := c.Route().Path, c.Response().StatusCode()
	span.SetName(c.Method() + " " + route)
	span.SetAttributes(
		attribute.String("http.request.method", c.Method()), attribute.String("http.route", route),
		attribute.Int("http.response.status_code", status), attribute.String("wonjang.correlation_id", CorrelationID(c)),
	)
	if status >= fiber.StatusInternalServerError {
		span.SetStatus(codes.Error, "")
	}
	span.End()
}
