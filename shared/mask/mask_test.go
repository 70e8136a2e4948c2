package mask_test

import (
	"fmt"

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
