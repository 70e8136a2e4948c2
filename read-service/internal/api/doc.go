// Package api holds the read service's HTTP routes, and is the only layer that uses Fiber.
// A handler reads a request, calls the layers below, and writes the reply. A new route goes
// into customerapi, after it has been added to the document in contracts/openapi.
package api
