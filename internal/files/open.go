// Package files reads and writes files as users expect. Call [Open] to read text, whatever its compression or
// byte-order mark; call [Write] to make a file that appears whole or not at all, or [Create] and [Commit] for several
// that belong together. The path "-" is standard input or output.
package files

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Standard is the path of standard input or output.
const Standard = "-"

const bufferBytes = 64 << 10

// Name is what a message calls the input at path.
func Name(path string) string {
	if path == Standard {
		return "standard input"
	}
	return path
}

// Open returns the text of a file, as [Decode] gives it.
func Open(path string) (io.ReadCloser, error) {
	source := io.NopCloser(os.Stdin)
	if path != Standard {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		source = file
	}
	text, err := Decode(source)
	if err != nil {
		_ = source.Close() // nothing was written
		return nil, fmt.Errorf("%s: %w", Name(path), cause(err))
	}
	return struct {
		io.Reader
		io.Closer
	}{text, source}, nil
}

// Decode returns the text in r: decompressed if its first bytes say so, and as UTF-8 without a byte-order mark.
func Decode(r io.Reader) (io.Reader, error) {
	plain, err := decompress(bufio.NewReaderSize(r, bufferBytes))
	if err != nil {
		return nil, err
	}
	return transform.NewReader(plain, unicode.BOMOverride(transform.Nop)), nil
}

// Read returns the whole text of a file, and refuses one of more than limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	r, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close() //nolint:errcheck // nothing was written
	text, err := ReadAll(r, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Name(path), err)
	}
	return text, nil
}

// ReadAll is [io.ReadAll] that refuses more than limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("the text is longer than the limit of %d bytes", limit)
	}
	return text, err
}
