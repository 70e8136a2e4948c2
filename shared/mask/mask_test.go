package mask_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"

	"github.com/wonjang/wonjang/shared/mask"
)

func ExampleName() {
	fmt.Println(mask.Name("홍길동"), mask.Name("허준"), mask.Name("A Demo Shop"))
	// Output: 홍*동 허* * D**o S**p
}

func ExampleAccountNumber() {
	fmt.Println(mask.AccountNumber("100012345678"), mask.AccountNumber("1234"), mask.AccountNumber("1"))
	// Output: ********5678 **34 *
}

func ExampleNumbersIn() {
	fmt.Println(mask.NumbersIn("2026-08-16 rent, to 110-123-456789"))
	// Output: 2026-08-16 rent, to **********6789
}

func TestANameIsMaskedByTheLettersThatAReaderSees(t *testing.T) {
	for name, want := range map[string]string{
		norm.NFD.String("김민준"):  "김*준",
		norm.NFD.String("José"): "J**é",
		"\u200e홍길동\u200b":       "홍*동",
		"สมศักดิ์":              "ส***ดิ์", // whose marks have no composed form
	} {
		assert.Equal(t, want, mask.Name(name))
	}
}

func TestInvisibleCharactersDoNotHideANumber(t *testing.T) {
	assert.Equal(t, "to **********6789", mask.NumbersIn("to 110\u200b-123-\u200e456789"))
}
