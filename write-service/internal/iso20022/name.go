package iso20022

import (
	"github.com/wonjang/wonjang/write-service/internal/rail"
	"github.com/wonjang/wonjang/write-service/internal/transfer"
)

const notAskedAbout = "is not the reference that was asked about"

func (r *reader) name(referencePath, uetrPath string) rail.Name {
	written := r.optional(uetrPath, maxText)
	name := rail.Name{Reference: r.optional(referencePath, maxID), UETR: transfer.ParseUETR(written)}
	if written != "" && name.UETR == "" {
		r.fail(uetrPath, "must be a version 4 UUID")
	}
	return name
}

func (r *reader) requiredName(referencePath, uetrPath string) rail.Name {
	name := r.name(referencePath, uetrPath)
	if name == (rail.Name{}) {
		r.fail(referencePath, "or "+uetrPath+" is required")
	}
	return name
}

// names reports whether an answer's transaction names a payment, and refuses one
// that names another. Beside the reference, a UETR may be the gateway's own.
func (r *reader) names(transaction string, about rail.Name) bool {
	if reference := r.optional(transaction+"/OrgnlTxId", maxID); reference != "" {
		if reference != about.Reference {
			r.fail("OrgnlTxId", notAskedAbout)
		}
		return true
	}
	uetr := r.name(transaction+"/OrgnlTxId", transaction+"/OrgnlUETR").UETR
	if uetr != "" && uetr != about.UETR {
		r.fail("OrgnlUETR", notAskedAbout)
	}
	return uetr != ""
}
