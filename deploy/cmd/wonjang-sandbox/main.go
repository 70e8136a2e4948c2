// Command wonjang-sandbox runs the whole bank on this machine, for trying it
// out and for building apps against it.
package main

import "github.com/wonjang/wonjang/shared/service"

type commands struct {
	Run     runCommand     `cmd:"" default:"withargs" help:"Run the bank until interrupted. This is the default."`
	Cluster clusterCommand `cmd:"" help:"Run a bank with two sites and a witness, in network namespaces, until interrupted. It needs root."`
	Broker  brokerCommand  `cmd:"" hidden:"" help:"Run kfake, as one of the sandbox's parts."`

	Network networkCommand `cmd:"" hidden:"" help:"Run the network simulator, as one of the sandbox's parts."`
}

func main() {
	service.Main("wonjang-sandbox", "The whole of Wonjang on one machine, on loopback.", &commands{})
}
