package postgres

import (
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/wonjang/wonjang/shared/trust"
)

// renewCertificates has a new connection read the files that a URL names as sslrootcert,
// sslcert and sslkey again. While they cannot be read, it keeps those that the pool started with.
func renewCertificates(url string, config *pgx.ConnConfig) {
	if renewed, err := pgconn.ParseConfig(url); err == nil {
		config.TLSConfig, config.Fallbacks = renewed.TLSConfig, renewed.Fallbacks
	}
	trust.Apply(config.TLSConfig)
	for _, fallback := range config.Fallbacks {
		trust.Apply(fallback.TLSConfig)
	}
}
