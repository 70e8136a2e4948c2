// Package routetest lets a test compare the routes of a server with those of its OpenAPI
// document. Both are listed in order, as in "GET /v1/transfers/{}".
package routetest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// Documented lists the operations of an OpenAPI document, but for those that httpapi.New gives every server.
func Documented(t *testing.T, document []byte) (routes []string) {
	t.Helper()
	var parsed struct{ Paths map[string]map[string]any }
	require.NoError(t, yaml.Unmarshal(document, &parsed))
	delete(parsed.Paths, "/healthz")
	delete(parsed.Paths, "/readyz")
	for path, members := range parsed.Paths {
		for member := range members {
			if method := strings.ToUpper(member); slices.Contains(fiber.DefaultMethods, method) {
				routes = append(routes, routeName(method, path))
			}
		}
	}
	require.NotEmpty(t, routes)
	slices.Sort(routes)
	return routes
}

// Registered lists the routes that a function adds to an app, but for the HEAD that Fiber adds with every GET.
func Registered(register func(*fiber.App)) (routes []string) {
	app := fiber.New()
	register(app)
	const withoutMiddleware = true
	for _, route := range app.GetRoutes(withoutMiddleware) {
		if route.Method != fiber.MethodHead {
			routes = append(routes, routeName(route.Method, route.Path))
		}
	}
	slices.Sort(routes)
	return routes
}

// parameter matches a path parameter, as either OpenAPI or Fiber writes it.
var parameter = regexp.MustCompile(`\{\w+\}|:\w+`)

func routeName(method, path string) string {
	return method + " " + parameter.ReplaceAllString(path, "{}")
}
