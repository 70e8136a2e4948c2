package batchfile

import (
	"regexp"
	"strings"

	"github.com/wonjang/wonjang/write-service/internal/domain/routing"
)

// otherNames are what people call some banks, beside the names that the network gives them.
var otherNames = map[string]string{
	"002": "산업 kdb", "003": "기업 ibk 중소기업", "004": "국민 kb kookmin", "007": "sh수협",
	"011": "농협 nh nh농협 농협중앙회", "012": "지역농협 단위농협 농축협 축협", "023": "제일 sc sc제일 standardchartered",
	"027": "씨티 시티 citi", "031": "대구 dgb대구 daegu 아이엠", "032": "bnk부산", "039": "bnk경남",
	"045": "새마을 mg새마을금고", "071": "우체국예금", "081": "keb하나 외환 kebhana",
}

var (
	bankEnding  = regexp.MustCompile(`(은행|뱅크|bank)$`)
	codeAndName = regexp.MustCompile(`^(\d{1,3})(\D*)$|^(\D+)(\d{3})$`)
)

func shortName(name string) string { return bankEnding.ReplaceAllString(fold(name), "") }

// bankCodes returns the code of each bank by its short names. A name that two banks have leads to none.
func bankCodes(own string, network *routing.Network) map[string]string {
	codes := map[string]string{}
	add := func(code string, names ...string) {
		for _, name := range names {
			if other, taken := codes[shortName(name)]; taken && other != code {
				codes[shortName(name)] = ""
			} else if shortName(name) != "" {
				codes[shortName(name)] = code
			}
		}
	}
	add(own, "당행", "자행", "this bank", "원장", "wonjang")
	for code, bank := range network.Institutions {
		add(code, append(strings.Fields(otherNames[code]), bank.Name, bank.EnglishName)...)
	}
	return codes
}

// bankOf returns the code of the bank that a cell names by its code, its name or both, or else "".
// A code that has lost its leading zeros can mean only one bank, and gets them back.
func (t *table) bankOf(cell string) string {
	parts := codeAndName.FindStringSubmatch(fold(strings.TrimSuffix(cell, ".0")))
	if parts == nil {
		return t.banks[shortName(cell)]
	}
	digits, name := parts[1]+parts[4], parts[2]+parts[3]
	code := strings.Repeat("0", 3-len(digits)) + digits
	if name != "" && t.banks[shortName(name)] != code || !strings.Contains(cell, digits) {
		return ""
	}
	return code
}
