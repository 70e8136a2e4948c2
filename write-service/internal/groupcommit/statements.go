package groupcommit

import _ "embed"

var (
	//go:embed sql/add_accounts.sql
	addAccounts string
	//go:embed sql/add_customers.sql
	addCustomers string
	//go:embed sql/add_devices.sql
	addDevices string
	//go:embed sql/add_recipients.sql
	addRecipients string
	//go:embed sql/add_transactions.sql
	addTransactions string
	//go:embed sql/add_transfers.sql
	addTransfers string
	//go:embed sql/add_uetrs.sql
	addUETRs string
	//go:embed sql/count_addresses.sql
	countAddresses string
	//go:embed sql/keep_agenda.sql
	keepAgenda string
	//go:embed sql/keep_delegations.sql
	keepDelegations string
	//go:embed sql/keep_open_items.sql
	keepOpenItems string
	//go:embed sql/keep_reviews.sql
	keepReviews string
	//go:embed sql/post.sql
	post string
	//go:embed sql/update_approvals.sql
	updateApprovals string
	//go:embed sql/update_currencies.sql
	updateCurrencies string
	//go:embed sql/update_devices.sql
	updateDevices string
	//go:embed sql/update_recipients.sql
	updateRecipients string
	//go:embed sql/update_terms.sql
	updateTerms string
	//go:embed sql/update_transfers.sql
	updateTransfers string
	//go:embed sql/update_usage.sql
	updateUsage string
)
