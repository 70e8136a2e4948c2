// Command write-service owns the ledger: it signs customers in, moves their
// money, and publishes what happened.
package main

import "github.com/wonjang/wonjang/shared/service"

type commands struct {
	Migrate  migrateCommand  `cmd:"" help:"Create or upgrade the database schema."`
	Init     initCommand     `cmd:"" help:"Create the keys that are missing, and if asked an operator with every role."`
	Keys     keysCommand     `cmd:"" help:"Rotate a key while the services run."`
	Serve    serveCommand    `cmd:"" help:"Run the service."`
	Probe    service.Probe   `cmd:"" help:"Ask a running service whether it is ready."`
	NewEpoch newEpochCommand `cmd:"" help:"Make every projection start again, or change the number of partitions."`
	Import   importCommand   `cmd:"" help:"Import customers, their account numbers and their balances from another core."`

	ReissueToken reissueTokenCommand `cmd:"" help:"Give an operator whose token has expired, or is lost, another."`

	AcceptClock acceptClockCommand `cmd:"" help:"Say that the clocks are right, after they have all been set to another time."`

	Verify       verifyCommand       `cmd:"" help:"Check the books and the seals, while the bank goes on."`
	Export       exportCommand       `cmd:"" help:"Write sealed rows to an archive."`
	CheckArchive checkArchiveCommand `cmd:"" help:"Check archives with the public key, and no database."`

	Periods   periodsCommand   `cmd:"" help:"List the periods of history."`
	EndPeriod endPeriodCommand `cmd:"" help:"End the open period now, and open the next."`
	Archive   archiveCommand   `cmd:"" help:"Write a period that has ended to signed files, and check them."`
	Detach    detachCommand    `cmd:"" help:"Drop an archived period from the database."`
	Attach    attachCommand    `cmd:"" help:"Bring a detached period back from its files."`

	AcceptLostCheckpoints acceptLostCheckpointsCommand `cmd:"" help:"Put the checkpoints that a restore has lost on record, so that sealing goes on."`
}

func main() {
	service.Main("write-service", "The ledger and the transfer API of Wonjang.", &commands{})
}
