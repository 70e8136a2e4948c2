package seal

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wonjang/wonjang/shared/keyfile"
	"github.com/wonjang/wonjang/write-service/internal/store/sealedrows"
)

// Check reads an archive, plain or gzipped, and fails at the first thing that the keys
// did not seal. The archive must follow on from any that c already holds.
func (c *ArchiveContents) Check(ctx context.Context, keys keyfile.Ring, file io.Reader) error {
	text, err := unzip(file)
	if err != nil {
		return err
	}
	lines := NewReader(text)
	err = c.check(ctx, keys, lines)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("it is cut short, after line %d", lines.Number)
	}
	return err
}

func unzip(file io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(file)
	if start, _ := buffered.Peek(2); string(start) == "\x1f\x8b" { // any error comes again with the first line
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

func (c *ArchiveContents) check(ctx context.Context, keys keyfile.Ring, lines *Reader) error {
	h, err := readHeader(keys, lines)
	if err != nil {
		return err
	}
	if c.First.Number == 0 {
		c.begin(h)
	}
	var start Link
	if slices.Contains(h.CutsAfter, h.First-1) {
		if start, err = c.checkCut(keys, lines, h.First-1); err != nil {
			return err
		}
	}
	for number := h.First; number <= h.Last; number++ {
		signed, err := lines.Signed()
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		checkpoint, err := Open(keys, signed, number)
		if err != nil {
			return fmt.Errorf("line %d should be checkpoint %d, and %w", lines.Number-1, number, err)
		}
		if start.Number > 0 && number == h.First && !checkpoint.Follows(start) {
			return fmt.Errorf("checkpoint %d does not follow the cut before it", number)
		}
		if err := c.add(checkpoint); err != nil {
			return err
		}
		if err := checkRows(checkpoint, lines, c.balances.Post); err != nil {
			return err
		}
		if slices.Contains(h.CutsAfter, number) {
			if _, err := c.checkCut(keys, lines, number); err != nil {
				return err
			}
		}
	}
	if _, err = lines.Line(); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	return fmt.Errorf("line %d comes after the last sealed row", lines.Number)
}

func readHeader(keys keyfile.Ring, lines *Reader) (h archiveHeader, err error) {
	signed, err := lines.Signed()
	if err != nil {
		return h, err
	}
	isIn := func(format string) bool { return strings.HasPrefix(signed.Statement, `{"format":"`+format+`"`) }
	if !isIn(archiveFormat) && !isIn(archiveFormatWithCuts) {
		return h, errors.New("it does not start with a " + archiveFormat + " header, or a " + archiveFormatWithCuts + " one, exactly as export wrote it")
	}
	signer, err := signed.Open(keys, &h)
	if err == nil {
		err = checkReach(signer, h.Last)
	}
	if err != nil {
		return h, fmt.Errorf("its header %w", err)
	}
	return h, nil
}

func checkRows(c Checkpoint, lines *Reader, entries sealedrows.EachEntry) error {
	for _, sealed := range c.Tables {
		hash, first := sha256.New(), lines.Number+1
		for range sealed.Rows {
			line, err := lines.Line()
			if err != nil {
				return err
			}
			hash.Write(line)
			hash.Write([]byte{'\n'})
			_, _ = entries.Write(line) // it cannot fail
		}
		if hex.EncodeToString(hash.Sum(nil)) != sealed.SHA256 {
			return fmt.Errorf("lines %d to %d are not the rows of %s that checkpoint %d sealed", first, lines.Number, sealed.Table, c.Number)
		}
	}
	return nil
}
