package seal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/wonjang/wonjang/write-service/internal/store/job"
)

const copiesInPack = 1000

// pack is the text of a file that holds the copies of a run of checkpoints, one after another.
// A file for each would use up a volume's inodes long before its space.
type pack []byte

// firstInPack returns the number at which a checkpoint's run starts.
func firstInPack(number int64) int64 { return number - number%copiesInPack }

func (f Folder) packPath(number int64) string {
	first := firstInPack(number)
	return filepath.Join(filepath.Dir(f.Path(first)), fmt.Sprintf("%010d-%010d%s", first, first+copiesInPack-1, extension))
}

// readPack returns the pack of a checkpoint's run, which is empty if there is none.
func (f Folder) readPack(number int64) (pack, error) {
	text, err := os.ReadFile(f.packPath(number))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// find returns the copy that claims a number. One that is cut short has no signature.
func (p pack) find(number int64) (s Signed, found bool) {
	at := bytes.Index(p, fmt.Appendf(nil, `"number":%d,`, number))
	if at < 0 {
		return s, false
	}
	s, _ = NewReader(bytes.NewReader(p[bytes.LastIndexByte(p[:at], '\n')+1:])).Signed()
	return s, true
}

// firstFrom returns the first number from another on that has a copy in p, or zero.
func (p pack) firstFrom(from int64) int64 {
	for number := from; number < firstInPack(from)+copiesInPack; number++ {
		if _, found := p.find(number); found {
			return number
		}
	}
	return 0
}

// PackJob returns the job that gathers old copies into packs. It is apart from sealing, which
// must go on in a folder that lets nothing be deleted.
func (f Folder) PackJob(pool *pgxpool.Pool) job.Job {
	return job.Job{Name: "pack_checkpoints", Every: 10 * time.Minute, Work: func(ctx context.Context, _ job.Run) error {
		newest, err := Newest(ctx, pool)
		if err != nil || f == "" {
			return err
		}
		return f.packBefore(ctx, newest)
	}}
}

// packBefore packs each run that ends before a checkpoint. It goes oldest first, so only the
// newest pack can be unfinished, and it need not look further back than that.
func (f Folder) packBefore(ctx context.Context, newest int64) error {
	if _, copied, err := f.Read(newest); !copied { // earlier copies may be on their way too
		return err
	}
	first := firstInPack(newest)
	for first > 0 {
		first -= copiesInPack
		if _, err := os.Stat(f.packPath(first)); err == nil {
			break
		}
	}
	for pace := job.NewPace(restFactor, time.Second); first < firstInPack(newest) && ctx.Err() == nil; first += copiesInPack {
		if err := f.packRun(first); err != nil {
			return err
		}
		pace.Rest(ctx)
	}
	return ctx.Err()
}

// packRun can be cut short anywhere, and several workers can run it at once. A damaged copy
// keeps its own file, for verification to report.
func (f Folder) packRun(first int64) error {
	var files []string
	own := map[int64]Signed{}
	for number := first; number < first+copiesInPack; number++ {
		s, _, err := f.readOwnFile(number)
		if err != nil {
			return err
		}
		if _, readable := pack(s.Lines()).find(number); readable {
			own[number], files = s, append(files, f.Path(number))
		}
	}
	if len(files) == 0 {
		return nil
	}
	before, err := f.readPack(first) // which has whatever another worker has just deleted
	if err != nil {
		return err
	}
	var text []byte
	for number := first; number < first+copiesInPack; number++ {
		s, found := own[number]
		if !found {
			s, found = before.find(number)
		}
		if found {
			text = append(text, s.Lines()...)
		}
	}
	if err := write(f.packPath(first), text); err != nil {
		return err
	}
	return removeAfterSync(files...)
}

// unpack gives the copies in a checkpoint's pack their own files again.
func (f Folder) unpack(number int64) error {
	packed, err := f.readPack(number)
	if packed == nil || err != nil {
		return err
	}
	for n := firstInPack(number); n < firstInPack(number)+copiesInPack; n++ {
		if s, found := packed.find(n); found {
			if err := write(f.Path(n), s.Lines()); err != nil {
				return err
			}
		}
	}
	return removeAfterSync(f.packPath(number))
}

// removeAfterSync deletes files of one subfolder, once those that replace them would survive a power cut.
func removeAfterSync(paths ...string) error {
	subfolder, err := os.Open(filepath.Dir(paths[0]))
	if err != nil {
		return err
	}
	if err := errors.Join(subfolder.Sync(), subfolder.Close()); err != nil {
		return err
	}
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
