package risk

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/wonjang/wonjang/shared/id"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
)

// blockListRule is the name under which the block list appears among rules.
const blockListRule = "block_list"

// BlockList stops transfers whatever the sender's profile.
type BlockList struct {
	Recipients []struct {
		BankCode      string `yaml:"bank_code"`
		AccountNumber string `yaml:"account_number"`
	} `yaml:"recipients"`
	Customers []string `yaml:"customers"`
	Devices   []string `yaml:"devices"`
	Addresses []string `yaml:"addresses"`

	recipients map[transfer.Destination]bool
	customers  map[id.Customer]bool
	devices    map[id.Device]bool
	networks   Networks
}

// Has reports whether any party to a transfer is listed. That is asked again
// before a transfer that has waited goes, since the list may have grown meanwhile.
func (l *BlockList) Has(sender, payer id.Customer, recipient transfer.Destination) bool {
	return l.customers[sender] || l.customers[payer] || l.recipients[recipient]
}

// HasDevice reports whether a device is listed.
func (l *BlockList) HasDevice(device id.Device) bool { return l.devices[device] }

func (l *BlockList) hasSession(device id.Device, address netip.Addr) bool {
	return l.devices[device] || l.networks.has(address)
}

// index reads the entries. A fault is named by its place, to keep account numbers out of the log.
func (l *BlockList) index() error {
	var faults []error
	note := func(list string, i int, fault error) {
		if fault != nil {
			faults = append(faults, fmt.Errorf("block_list.%s, entry %d: %w", list, i+1, fault))
		}
	}
	l.recipients, l.customers, l.devices = map[transfer.Destination]bool{}, map[id.Customer]bool{}, map[id.Device]bool{}
	for i, listed := range l.Recipients {
		if err := transfer.CheckBankCode(listed.BankCode); err != nil {
			note("recipients", i, fmt.Errorf("bank_code %w", err))
		}
		digits, err := transfer.ParseAccountNumber(listed.AccountNumber)
		if err != nil {
			note("recipients", i, fmt.Errorf("account_number %w", err))
		}
		l.recipients[transfer.Destination{BankCode: listed.BankCode, AccountNumber: digits}] = true
	}
	for i, text := range l.Customers {
		listed, err := id.Parse[id.Customer](strings.TrimSpace(text))
		note("customers", i, err)
		l.customers[listed] = true
	}
	for i, text := range l.Devices {
		listed, err := id.Parse[id.Device](strings.TrimSpace(text))
		note("devices", i, err)
		l.devices[listed] = true
	}
	for i, text := range l.Addresses {
		var err error
		l.networks, err = l.networks.With(text)
		note("addresses", i, err)
	}
	return errors.Join(faults...)
}
