// Command read-service answers for balances and history, from Redis when that
// is fresh and from the ledger when it is not.
package main

import "github.com/wonjang/wonjang/shared/service"

type commands struct {
	Serve   serveCommand   `cmd:"" help:"Run the service."`
	Rebuild rebuildCommand `cmd:"" help:"Copy the ledger into Redis, while the service goes on."`
}

// stores are the settings that every command has.
type stores struct {
	DatabaseURL string `required:"" placeholder:"URL" help:"PostgreSQL, as a member of wonjang_reader."`
	RedisURL    string `default:"redis://127.0.0.1:6379" help:"Redis, with no eviction."`
}

func main() {
	service.Main("read-service", "The balance and history API of Wonjang.", &commands{})
}
