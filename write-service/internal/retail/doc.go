// Package retail holds what a customer does, and what is done to a customer's accounts. Each change
// is a command (see domain/book). A new one goes here, and so does a change to what a payment posts.
//
//	payment        starts, holds, posts, cancels and refunds transfers, with their fees
//	review         transfers that wait for an operator's verdict
//	batch          many payments on one request
//	batchfile      reads a payroll office's file
//	standingorder  payments that are made later, once or by a rule
//	pot            accounts that customers open for themselves
//	session        signing in and out
//	onboarding     customers, their accounts, devices and limits
//	delegation     sharing an account
//	theft          stopping a stolen phone
//	policyfile     reads the bank's limits, risk rules and fees
package retail
