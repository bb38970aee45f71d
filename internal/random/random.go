// Package random makes reproducible random streams. Call [Stream] for a generator, [Derive] for the seed of a
// sub-task and [NewSeed] for a seed that nobody can guess. A seed is any text.
package random

import (
	cryptorand "crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
)

// NewSeed returns at least 128 bits from the operating system.
func NewSeed() string { return cryptorand.Text() }

// Stream returns the ChaCha8 stream for one purpose. Streams of different purposes or indices are independent.
func Stream(seed, purpose string, indices ...int) *rand.ChaCha8 {
	return rand.NewChaCha8(hash("stream", seed, purpose, indices))
}

// Derive returns a seed that reveals neither its parent nor its siblings.
func Derive(seed, purpose string, indices ...int) string {
	sum := hash("seed", seed, purpose, indices)
	return hex.EncodeToString(sum[:16])
}

func hash(kind, seed, purpose string, indices []int) [sha256.Size]byte {
	message := make([]byte, 0, 128)
	for _, field := range [...]string{kind, seed, purpose} {
		message = binary.LittleEndian.AppendUint64(message, uint64(len(field)))
		message = append(message, field...)
	}
	for _, index := range indices {
		message = binary.LittleEndian.AppendUint64(message, uint64(index))
	}
	return sha256.Sum256(message)
}
