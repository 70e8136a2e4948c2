package importfile

import (
	"encoding/binary"
	"strings"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/domain/ledger"
	"github.com/wonjang/wonjang/write-service/internal/domain/limit"
)

// row is one account and its holder.
type row struct {
	line                     int
	balance                  money.Amount
	externalID, number, name string
	terms
}

// terms are the values of a row that many rows share.
type terms struct {
	currency    money.Currency
	status      ledger.Status
	limits      limit.Limits
	riskProfile string
}

const (
	pageSize   = 1 << 20
	fixedBytes = 16 // a row's line, the index of its terms, and its balance
)

// packedRows holds rows in about as much memory as their text, with nothing for the collector to follow.
// After a row's fixed bytes come its external id, number and name, each ended by a line feed.
type packedRows struct {
	pages   []*strings.Builder
	terms   []terms
	indexOf map[terms]int
}

// place is where a row starts, counted from the start of the first page.
type place int

//nolint:gosec // a line's number, an index and a balance are never negative, and fit
func (p *packedRows) add(r row) place {
	index, known := p.indexOf[r.terms]
	if !known {
		if index = len(p.terms); index == 0 {
			p.indexOf = map[terms]int{}
		}
		p.terms, p.indexOf[r.terms] = append(p.terms, r.terms), index
	}
	packed := make([]byte, 0, 256)
	packed = binary.BigEndian.AppendUint32(packed, uint32(r.line))
	packed = binary.BigEndian.AppendUint32(packed, uint32(index))
	packed = binary.BigEndian.AppendUint64(packed, uint64(r.balance))
	for _, text := range []string{r.externalID, r.number, r.name} {
		packed = append(append(packed, text...), '\n')
	}
	if len(p.pages) == 0 || p.pages[len(p.pages)-1].Len()+len(packed) > pageSize {
		p.pages = append(p.pages, &strings.Builder{})
		p.pages[len(p.pages)-1].Grow(pageSize)
	}
	page := p.pages[len(p.pages)-1]
	at := place((len(p.pages)-1)*pageSize + page.Len())
	page.Write(packed)
	return at
}

func (p *packedRows) from(at place) string { return p.pages[at/pageSize].String()[at%pageSize:] }

func (p *packedRows) get(at place) row {
	packed := p.from(at)
	fixed := []byte(packed[:fixedBytes])
	r := row{
		line: int(binary.BigEndian.Uint32(fixed)), terms: p.terms[binary.BigEndian.Uint32(fixed[4:])],
		balance: money.Amount(binary.BigEndian.Uint64(fixed[8:])), //nolint:gosec // add wrote it
	}
	r.externalID, packed = cutText(packed[fixedBytes:])
	r.number, packed = cutText(packed)
	r.name, _ = cutText(packed)
	return r
}

func (p *packedRows) externalID(at place) string {
	externalID, _ := cutText(p.from(at)[fixedBytes:])
	return externalID
}

func (p *packedRows) number(at place) string {
	_, rest := cutText(p.from(at)[fixedBytes:])
	number, _ := cutText(rest)
	return number
}

func cutText(packed string) (text, rest string) {
	end := strings.IndexByte(packed, '\n')
	return packed[:end], packed[end+1:]
}
