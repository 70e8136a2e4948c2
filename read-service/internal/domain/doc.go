// Package domain holds the read service's types and rules: what counts as fresh, who may see an
// account, and what a customer is shown of an entry. Nothing here does I/O or imports pgx or Redis.
package domain
