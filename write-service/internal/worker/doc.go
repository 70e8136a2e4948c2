// Package worker holds the loops that run beside the requests. A job that runs on a schedule is
// not here: it lives with its subject, and runs through store/job.
//
//	agenda        takes up each open transfer when its next action is due
//	notification  tells customers what happened, through the push gateway
package worker
