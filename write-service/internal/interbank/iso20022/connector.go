// Package iso20022 is the connector for a gateway that speaks ISO 20022 over HTTP. Each call
// is a signed POST of one message with one transaction: a payment (pacs.008), an inquiry
// (pacs.028), a recall (camt.056), or a return (pacs.004). A status report (pacs.002) answers
// all but a recall, whose answer is a camt.029.
package iso20022

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/wonjang/wonjang/write-service/internal/domain/rail"
	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
	"github.com/wonjang/wonjang/write-service/internal/domain/transfer"
	"github.com/wonjang/wonjang/write-service/internal/interbank/connector"
)

const (
	xmlType  = "application/xml"
	jsonType = "application/json"
)

// Connector is one route's connector. It has every ability.
type Connector struct {
	route     routing.Route
	endpoints map[string]endpoint // by bank code
}

var _ interface {
	connector.Connector
	connector.Inquirer
	connector.Recaller
	connector.Returner
	connector.HolderNamer
	connector.StatementFetcher
	connector.Receiver
} = (*Connector)(nil)

// Open implements connector.Opener.
func Open(network *routing.Network, name string) (connector.Connector, error) {
	route, at := network.Routes[name], "routes."+name
	faults := checkURL(at+".url", route.URL)
	for _, code := range slices.Sorted(maps.Keys(route.InstitutionURLs)) {
		faults = errors.Join(faults, checkURL(at+".institution_urls."+code, route.InstitutionURLs[code]))
	}
	if route.Secrets == nil {
		faults = errors.Join(faults, fmt.Errorf("%s.secret_file: is required", at))
	}
	if faults != nil {
		return nil, faults
	}
	c := &Connector{route: route, endpoints: map[string]endpoint{}}
	for code, institution := range network.Institutions {
		c.endpoints[code] = newEndpoint(strings.TrimRight(cmp.Or(route.InstitutionURLs[code], route.URL), "/"), route, institution.Pool)
	}
	return c, nil
}

// checkURL insists on TLS beyond this machine, because answers are not signed and only TLS
// shows who gave them. A URL is logged, so it may have no part that could hold a secret.
func checkURL(setting, text string) error {
	u, err := url.Parse(text)
	if err == nil && u.Hostname() != "" && u.User == nil && u.RawQuery == "" && u.Fragment == "" {
		onLoopback := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
		if u.Scheme == "https" || u.Scheme == "http" && onLoopback {
			return nil
		}
	}
	return fmt.Errorf("%s: must be an https URL, or http on loopback, with no user or query", setting)
}

// Pay implements connector.Connector.
func (c *Connector) Pay(p rail.Payment) connector.Call {
	return c.endpoints[p.To.BankCode].call("payments", xmlType, WritePayment(p), xmlAnswer(ReadStatus, p.PaymentName))
}

// Inquire implements connector.Inquirer.
func (c *Connector) Inquire(i rail.Inquiry) connector.Call {
	read := ReadStatus
	if i.OfSendBack {
		read, i.UETR = ReadSendBackStatus, "" // a return has none of its own
	}
	return c.endpoints[i.ToBank].call("inquiries", xmlType, WriteInquiry(i), xmlAnswer(read, i.PaymentName))
}

// NotFoundIsFinal implements connector.Inquirer. It is one of the promises that a gateway has to make.
func (*Connector) NotFoundIsFinal() bool { return true }

// Recall implements connector.Recaller.
func (c *Connector) Recall(r rail.Recall) connector.Call {
	return c.endpoints[r.ToBank].call("recalls", xmlType, WriteRecall(r), xmlAnswer(ReadRecallAnswer, r.PaymentName))
}

// xmlAnswer returns the reader of an answer about one payment, which has to come with status 200.
func xmlAnswer(read func([]byte, rail.PaymentName) (rail.Outcome, error), about rail.PaymentName) answerReader {
	return func(status int, body []byte) connector.Reply {
		if status != http.StatusOK {
			return unknown(rail.BadStatus, nil)
		}
		outcome, err := read(body, about)
		if err != nil {
			return unknown(rail.Unreadable, err)
		}
		return connector.Reply{Outcome: outcome}
	}
}

// NameHolder implements connector.HolderNamer. The question and its answer are JSON.
func (c *Connector) NameHolder(account transfer.Destination) connector.Call {
	question, _ := json.Marshal(account) // it holds only digits, so this cannot fail
	return c.endpoints[account.BankCode].call("recipient-checks", jsonType, question, func(status int, body []byte) connector.Reply {
		var answer struct {
			HolderName string `json:"holder_name"`
		}
		switch {
		case status == http.StatusNotFound:
			return connector.Reply{Outcome: rail.Outcome{Kind: rail.Rejected}}
		case status != http.StatusOK:
			return unknown(rail.BadStatus, nil)
		case json.Unmarshal(body, &answer) != nil || answer.HolderName == "":
			return unknown(rail.Unreadable, errors.New("it is not JSON with a holder_name"))
		}
		return connector.Reply{Outcome: rail.Outcome{Kind: rail.Settled}, HolderName: answer.HolderName}
	})
}

// Authentic implements connector.Receiver.
func (c *Connector) Authentic(resource string, header func(string) string, body []byte) bool {
	return c.route.Secrets.Verify(func(secret []byte) bool { return Verify(secret, resource, body, header(SignatureHeader)) })
}

// ReadCredit implements connector.Receiver.
func (*Connector) ReadCredit(body []byte) (rail.Payment, error) { return ReadPayment(body) }

// ReadReturn implements connector.Receiver.
func (*Connector) ReadReturn(body []byte) (rail.Return, error) { return ReadReturn(body) }

// WriteReceipt implements connector.Receiver.
func (*Connector) WriteReceipt(about rail.PaymentName, refusal rail.Refusal) (contentType string, body []byte) {
	return xmlType, WriteStatus(about, refusal)
}
