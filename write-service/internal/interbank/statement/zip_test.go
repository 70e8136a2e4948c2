package statement_test

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// zipOf packs some names, each followed by its content.
func zipOf(t testing.TB, members ...string) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: members[i]})
		require.NoError(t, err)
		_, err = io.WriteString(member, members[i+1])
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.String()
}

func TestAZipIsReadAsOneStatement(t *testing.T) {
	t.Parallel()
	r := read(t, zipOf(t, "march/", "", "march/1.xml", document(camtOf("1", "2026-03-01", "x")), "__MACOSX/march/._1.xml", "\x00\x05",
		"march/2.csv", english+"2026-03-02,y,7\n", "march/4.xlsx", workbook(t, sheet)))
	require.Equal(t, "x -5 03-01; y 7 03-02; "+sheetLines, r.lines())
	assert.Equal(t, "zip", r.Format)
	assert.Equal(t, "03-01 00:00 to 03-02 00:00; 03-02 00:00 to 03-03 00:00; 03-04 09:30 to 03-06 09:30", r.periods(), "and not the day between")
	assert.Equal(t, `file "__MACOSX/march/._1.xml": it is a folder, or a file that an archiver adds`, r.Skipped[1].String())
	assert.Contains(t, r.warnings(), `file "march/2.csv": no amount is negative`)
}

func TestABadZipIsRefusedWithTheMembersName(t *testing.T) {
	t.Parallel()
	const good = english + "2026-03-02,y,-7\n"
	declaring := func(header zip.FileHeader) string {
		var out strings.Builder
		archive := zip.NewWriter(&out)
		_, err := archive.CreateRaw(&header)
		require.NoError(t, err)
		require.NoError(t, archive.Close())
		return out.String()
	}
	var many []string
	for i := range 1001 {
		many = append(many, fmt.Sprint(i), good)
	}
	for want, file := range map[string]string{
		`file "b.csv", row 2: the amount "x"`:            zipOf(t, "a.csv", good, "b.csv", english+"2026-03-02,z,x\n"),
		`File "b.csv", row 2: is the fee`:                zipOf(t, "a.csv", good, "b.csv", withFees),
		`file "readme.txt": no header`:                   zipOf(t, "a.csv", good, "readme.txt", "Hello"),
		`file "in.zip": it is a ZIP inside a ZIP`:        zipOf(t, "in.zip", zipOf(t, "a.csv", good)),
		`file "a.csv": it is a ZIP or an xlsx workbook,`: strings.Replace(zipOf(t, "a.csv", good), "-7", "-8", 1),
		`"a.csv" and "b.csv" have a line in common`:      zipOf(t, "a.csv", good, "b.csv", good+"2026-03-03,z,1\n"),
		"has no statement":                               zipOf(t),
		"may have 1,000 members":                         zipOf(t, many...),
		"unpack to 2 GiB":                                declaring(zip.FileHeader{Name: "a.csv", UncompressedSize64: 3 << 30}),
		"has a password":                                 declaring(zip.FileHeader{Name: "a.csv", Flags: 1}),
		"OpenDocument":                                   zipOf(t, "mimetype", "", "content.xml", ""),
	} {
		assert.Contains(t, read(t, file).fault, want)
	}
}
