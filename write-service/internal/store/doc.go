// Package store holds all of the write service's SQL. A new query goes in queries, unless it returns
// whole rows of a table that is described in tables.
//
//	groupcommit   runs commands in batches: lock, decide, commit
//	tables        the tables that join that commit, each described once
//	queries       named SQL, from which sqlc generates Go
//	outbox        a commit's events, and the relay that publishes them
//	cutoff        the time up to which the ledger can gain no transaction
//	journal       transactions with their entries, by period or as a feed
//	periods       the partitions of history: made, ended, and replaced for an archive
//	audittrail    audit records and their hashes
//	idempotency   the keys of requests that create something other than a transfer
//	job           scheduled jobs, with a lease for each
//	banksettings  the bank's code and time zone, on which every process has to agree
//
// Each of the other packages holds the SQL of one subject that sqlc cannot generate,
// such as COPY, a pipeline, or a result that is read as a stream.
package store
