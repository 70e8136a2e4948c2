// Package interbank holds all that concerns other banks. Another network's protocol goes in a
// package beside iso20022, and implements the interfaces of connector.
//
//	clearing     sends payments, and applies results, credits, returns and recalls
//	recipient    asks who holds an account
//	settlement   posts each day's net position with each bank
//	reconcile    matches statements with the books, and keeps the breaks
//	statement    reads statement files
//	gateway      what every call to a network has: a bulkhead, a breaker, metrics
//	connector    what a route's connector can do
//	iso20022     the connector for ISO 20022 over HTTP
//	networkfile  reads the routes' settings, and opens their connectors
package interbank
