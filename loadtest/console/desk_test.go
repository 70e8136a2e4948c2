package console_test

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wonjang/wonjang/loadtest/internal/drive"
)

// desk is a browser with no JavaScript: it keeps cookies, follows redirects and sends forms.
type desk struct {
	t       *testing.T
	address string
	client  *http.Client
	headers http.Header
}

type page struct {
	*goquery.Document
	status int
	header http.Header
	path   string
	body   []byte
}

type form struct {
	action string
	values url.Values
}

func (s scene) stranger() desk {
	transport := &http.Transport{}
	s.t.Cleanup(transport.CloseIdleConnections)
	return desk{s.t, s.Addresses.Ops, &http.Client{Jar: drive.Must(cookiejar.New(nil))(s.t), Transport: transport}, http.Header{"Accept-Language": {"en"}}}
}

func (s scene) desk(operator int) desk { return s.deskWith(s.Operators[operator].Token) }

func (s scene) deskWith(token string) desk {
	s.t.Helper()
	d := s.stranger()
	require.Equal(s.t, "/console/overview", d.send(d.formIn(d.get("/"), "sign-in", "").with("token", token)).path)
	return d
}

func (d desk) withHeader(name, value string) desk {
	d.headers = d.headers.Clone()
	d.headers.Set(name, value)
	return d
}

// try may be called from any goroutine. It fails the test on a 500, and on a text that is missing.
func (d desk) try(method, path string, body io.Reader) (page, error) {
	request, err := http.NewRequestWithContext(d.t.Context(), method, "http://"+d.address+path, body)
	if err != nil {
		return page{}, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	maps.Copy(request.Header, d.headers)
	reply, err := d.client.Do(request)
	if err != nil {
		return page{}, err
	}
	defer reply.Body.Close()
	p := page{status: reply.StatusCode, header: reply.Header, path: reply.Request.URL.Path}
	if p.body, err = io.ReadAll(reply.Body); err != nil {
		return p, err
	}
	assert.NotEqual(d.t, http.StatusInternalServerError, p.status, path)
	assert.NotRegexp(d.t, `⟦[^⟧]*⟧|ZgotmplZ`, string(p.body), path)
	p.Document, err = goquery.NewDocumentFromReader(bytes.NewReader(p.body))
	return p, err
}

func (d desk) get(path string) page {
	d.t.Helper()
	return drive.Must(d.try(http.MethodGet, path, nil))(d.t)
}

func (d desk) trySend(f form) (page, error) {
	return d.try(http.MethodPost, f.action, strings.NewReader(f.values.Encode()))
}

func (d desk) send(f form) page {
	d.t.Helper()
	return drive.Must(d.trySend(f))(d.t)
}

// formIn returns a page's form for an action, in the row that mentions something, if that is given.
func (d desk) formIn(p page, action, mentioning string) form {
	d.t.Helper()
	found := p.rowsWith(mentioning).Find(`form[action$="/` + action + `"]`).First()
	require.Equal(d.t, 1, found.Length(), "no %s form on %s", action, p.path)
	f := form{found.AttrOr("action", ""), url.Values{}}
	for _, input := range found.Find("input").EachIter() {
		f.values.Set(input.AttrOr("name", ""), input.AttrOr("value", ""))
	}
	return f
}

func (f form) with(name, value string) form {
	f.values = maps.Clone(f.values)
	f.values.Set(name, value)
	return f
}

func (p page) rowsWith(mention string) *goquery.Selection {
	if mention == "" {
		return p.Selection
	}
	return p.Find("tr").FilterFunction(func(_ int, row *goquery.Selection) bool {
		html, _ := row.Html()
		return strings.Contains(html, mention)
	})
}

// actions returns the names of the buttons that a page offers, in the rows that mention something.
func (p page) actions(mention string) []string {
	return p.rowsWith(mention).Find(`form[action^="/console/do/"]`).Map(func(_ int, f *goquery.Selection) string {
		return strings.TrimPrefix(f.AttrOr("action", ""), "/console/do/")
	})
}

func (p page) text(selector string) string {
	return strings.Join(strings.Fields(p.Find(selector).Text()), " ")
}

func (p page) notice() string {
	return p.text(".notice[role=status], [role=alert] .notice, .notice[role=alert]")
}
