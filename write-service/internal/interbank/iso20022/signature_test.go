package iso20022_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wonjang/wonjang/write-service/internal/interbank/iso20022"
)

// The value comes from `printf 'credits\n<Document/>' | openssl dgst -sha256 -hmac secret`.
func TestTheSignatureIsAsDocumented(t *testing.T) {
	t.Parallel()
	const want = "22063b62ff3c13a3baa830b8ef11b239c467063f0e38ea1a9d8d4e3dd49b15c3"

	assert.Equal(t, want, iso20022.Sign([]byte("secret"), "credits", []byte("<Document/>")))
	assert.False(t, iso20022.Verify([]byte("secret"), "returns", []byte("<Document/>"), want))
}
