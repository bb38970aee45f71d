package experiment

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxShards is the largest number of parts that a sweep is cut into.
const MaxShards = 100_000

// Shard is part Index, from 0, of Count equal parts of a sweep. The zero Shard is the whole sweep.
type Shard struct{ Index, Count int }

// ParseShard reads "I/S".
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, indexErr := strconv.Atoi(strings.TrimSpace(index))
	n, countErr := strconv.Atoi(strings.TrimSpace(count))
	if indexErr != nil || countErr != nil {
		return Shard{}, fmt.Errorf("%.40q is not a shard such as 0/8", text)
	}
	return Shard{i, n}, Shard{i, n}.check()
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

func (s Shard) check() error {
	switch {
	case s.Count < 1 || s.Count > MaxShards:
		return fmt.Errorf("the number of shards is %d, and must be from 1 to %d", s.Count, MaxShards)
	case s.Index < 0 || s.Index >= s.Count:
		return fmt.Errorf("there is no shard %v: shards count from 0 to %d", s, s.Count-1)
	}
	return nil
}

// shardOf deals each point's trials round the shards, so that all get their share of the slow points.
// The points start at evenly spread shards, in case there are fewer trials than shards.
func shardOf(point, points, trial, shards int) int { return (trial + point*shards/points) % shards }
