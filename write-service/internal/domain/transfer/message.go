package transfer

import "golang.org/x/text/language"

// The first language is the default.
var languages = language.NewMatcher([]language.Tag{language.Korean, language.English})

var messages = map[Status][2]string{
	Received:  {"확인 중", "Checking"},
	Validated: {"확인 중", "Checking"},
	Reserved:  {"처리 중", "Processing"},
	Unknown:   {"결과 확인 중", "Confirming, do not send again"},
	Posted:    {"이체 완료", "Sent"},
	Failed:    {"이체 실패", "Failed"},
	Reversed:  {"반환 완료", "Returned"},
}

// Message returns what a customer is shown for s, in the language that best
// fits an Accept-Language header.
func (s Status) Message(acceptLanguage string) string {
	if acceptLanguage == "" {
		return messages[s][0]
	}
	_, chosen := language.MatchStrings(languages, acceptLanguage)
	return messages[s][chosen]
}
