// Package retail holds the use cases that answer a customer. A use case chooses which store to
// ask, and applies the rules in domain to what it gets. It has no SQL, Redis commands or HTTP.
package retail
