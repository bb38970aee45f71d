package suite

import (
	"bytes"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"

	"github.com/quietplant/quietplant/csp"
	"github.com/quietplant/quietplant/format"
)

func fileHash(path string) (sum string, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	digest := sha256.New()
	size, err = io.Copy(digest, file)
	return hex.EncodeToString(digest.Sum(nil)), size, errors.Join(err, file.Close())
}

// gbdHash names a CNF as the SAT Competition's database does: it is the MD5 of the clauses' numbers, joined by spaces.
func gbdHash(ctx context.Context, in *csp.Instance) (sum string, clauses int, err error) {
	w := &clauseDigest{digest: md5.New()}
	err = format.Write(ctx, w, in, format.CNF, format.Options{Threads: 1})
	return hex.EncodeToString(w.digest.Sum(nil)), w.clauses, err
}

// clauseDigest takes a CNF with one clause a line and single spaces, in pieces of any size.
type clauseDigest struct {
	digest           hash.Hash
	clauses          int
	inLine, inClause bool
}

func (w *clauseDigest) Write(text []byte) (int, error) {
	for piece := range bytes.Lines(text) {
		if !w.inLine {
			if w.inClause = piece[0] != 'c' && piece[0] != 'p'; w.inClause {
				if w.clauses++; w.clauses > 1 {
					w.digest.Write([]byte{' '})
				}
			}
		}
		piece, ended := bytes.CutSuffix(piece, []byte{'\n'})
		if w.inLine = !ended; w.inClause {
			w.digest.Write(piece)
		}
	}
	return len(text), nil
}
