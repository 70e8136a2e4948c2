// Package platform holds tools that any layer may use, and that have no banking rule in them.
// What the read service needs too is in the module shared instead.
//
//	calendar     the bank's time zone and days
//	charset      text encodings
//	configfile   settings in files
//	httpcall     small POSTs to a gateway
//	keyring      the bank's keys
//	ledgermodel  the ledger API's types, which are generated
//	opsmodel     the operator API's types, which are generated
//	tablefile    the rows of a CSV file or a workbook, and the amounts in them
//	wording      amounts and times in Korean and English
package platform
