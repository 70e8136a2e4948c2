package statement

import (
	"archive/zip"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"

	"github.com/wonjang/wonjang/shared/money"
	"github.com/wonjang/wonjang/write-service/internal/platform/tablefile"
)

const (
	maxMembers = 1000
	memberBits = 10 // enough to number them
)

var addedByArchiver = regexp.MustCompile(`(?i)/$|^__MACOSX/|(^|/)(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$`)

// readArchive reads a workbook or a ZIP of statements, which begin alike.
func (r *fileReader) readArchive(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return damagedZip.with()
	}
	defer archive.Close()
	switch isWorkbook, err := tablefile.IsWorkbook(archive.File); {
	case err != nil:
		return worded(err)
	case isWorkbook:
		r.setFormat("xlsx")
		return r.readWorkbook(path, archive.File)
	case r.Format != "":
		return zipInZip.with()
	}
	r.setFormat("zip")
	return r.readMembers(archive.File)
}

func (r *fileReader) readMembers(members []*zip.File) error {
	for _, member := range members {
		r.unpacked += min(member.UncompressedSize64, MaxBytes+1) // archive/zip refuses to read more than a member declares
	}
	if len(members) > maxMembers || r.unpacked > MaxBytes {
		return zipTooLarge.with()
	}
	seen, emit := overlapCheck{seed: maphash.MakeSeed()}, r.emit
	var read int
	for i, member := range members {
		if r.member = clean(member.Name); addedByArchiver.MatchString(member.Name) {
			r.skip(Place{}, archiverFile)
			continue
		}
		r.emit = func(line Line) error {
			seen.add(line, uint64(i)) //nolint:gosec // an index is not negative
			return emit(line)
		}
		if err := r.readMember(member); err != nil {
			return err
		}
		read++
	}
	r.member = ""
	if first, second, found := seen.overlap(); found {
		return zipOverlaps.with(members[first].Name, members[second].Name)
	}
	if read == 0 {
		return emptyZip.with()
	}
	return nil
}

// readMember unpacks a member to disk, because a workbook cannot be read as a stream.
func (r *fileReader) readMember(member *zip.File) error {
	packed, err := member.Open()
	if err != nil {
		return damagedZip.with()
	}
	defer packed.Close()
	disk, err := os.CreateTemp("", "wonjang-member-")
	if err != nil {
		return err
	}
	defer os.Remove(disk.Name())
	defer disk.Close()
	if _, err := io.Copy(disk, io.LimitReader(packed, MaxBytes+1)); err != nil {
		if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
			return err
		}
		return damagedZip.with()
	}
	return r.readFile(disk.Name())
}

// overlapCheck finds a line that two members have. Separate uploads may overlap, but
// a line that one upload has twice is two bookings.
type overlapCheck struct {
	seed  maphash.Seed
	lines []uint64 // each line's hash, with its member's number in the lowest bits
}

func (c *overlapCheck) add(line Line, member uint64) {
	if line.Status == Cancelled {
		return
	}
	key := struct {
		reference string
		day       int64
		amount    money.Amount
		currency  money.Currency
	}{"", line.Day.Unix(), line.Amount, line.Currency}
	if len(line.References) > 0 {
		key.reference = line.References[0]
	}
	c.lines = append(c.lines, maphash.Comparable(c.seed, key)<<memberBits|member)
}

func (c *overlapCheck) overlap() (first, second uint64, found bool) {
	slices.Sort(c.lines)
	for i := 1; i < len(c.lines); i++ {
		if a, b := c.lines[i-1], c.lines[i]; a != b && a>>memberBits == b>>memberBits {
			return a % (1 << memberBits), b % (1 << memberBits), true
		}
	}
	return 0, 0, false
}
