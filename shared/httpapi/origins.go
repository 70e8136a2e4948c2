package httpapi

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/cors"
)

// Origin is a site whose pages may call an API, such as https://app.bank.example.
type Origin string

// UnmarshalText accepts an origin as a browser sends it, or as a person copies it from the address bar.
func (o *Origin) UnmarshalText(text []byte) error {
	site, err := url.Parse(strings.ToLower(strings.TrimSuffix(strings.TrimSpace(string(text)), "/")))
	if err != nil || site.Scheme == "" || site.Host == "" || strings.Contains(site.Host, "*") || *site != (url.URL{Scheme: site.Scheme, Host: site.Host}) {
		return fmt.Errorf("%q must be a scheme and a host with no path or wildcard, such as https://app.bank.example", text)
	}
	site.Host = strings.TrimSuffix(site.Host, map[string]string{"http": ":80", "https": ":443"}[site.Scheme]) // a browser leaves the usual port out
	*o = Origin(site.String())
	return nil
}

// allowOrigins lets pages of some other sites call an API. No cookie is ever sent, since callers have a token.
func allowOrigins(allowed []Origin) fiber.Handler {
	return cors.New(cors.Config{
		AllowOriginsFunc: func(origin string) bool { return slices.Contains(allowed, Origin(origin)) },
		AllowMethods:     "GET,POST,PUT,PATCH,DELETE",
		ExposeHeaders:    "Location,Retry-After,Idempotent-Replayed,Content-Disposition," + correlationHeader,
		MaxAge:           600,
	})
}
