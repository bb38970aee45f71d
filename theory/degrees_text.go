package theory

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

const poissonPrefix = "poisson:"

// ParseDegrees reads degrees with their shares ("3:0.5,4:0.5"), one degree ("3") or a Poisson mean ("poisson:3.2").
// The shares must sum to 1 within 0.01, so that thirds can be written 0.33.
func ParseDegrees(text string) (Degrees, error) {
	d, err := parseDegrees(strings.ToLower(strings.TrimSpace(text)))
	if err != nil {
		return Degrees{}, fmt.Errorf("degrees %.80q: %w; write them as DEGREE:SHARE, like 3:0.5,4:0.5", text, err)
	}
	return d, nil
}

func parseDegrees(text string) (Degrees, error) {
	if l, err := strconv.Atoi(text); err == nil {
		return Regular(l)
	}
	if number, ok := strings.CutPrefix(text, poissonPrefix); ok {
		mean, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil {
			return Degrees{}, fmt.Errorf("%.20q is not a mean degree", number)
		}
		return Poisson(mean)
	}
	var weights []Weight
	seen := map[int]bool{}
	for entry := range strings.SplitSeq(strings.TrimSuffix(text, ","), ",") {
		w, err := parseWeight(entry)
		if err != nil {
			return Degrees{}, err
		}
		if seen[w.Degree] {
			return Degrees{}, fmt.Errorf("degree %d is given twice", w.Degree)
		}
		if seen[w.Degree] = true; w.Share > 0 {
			weights = append(weights, w)
		}
	}
	slices.SortFunc(weights, func(a, b Weight) int { return a.Degree - b.Degree })
	switch total := totalShare(weights); {
	case math.Abs(total-1) > 0.01+tie:
		return Degrees{}, fmt.Errorf("the shares sum to %.4g, not to 1", total)
	case weights[len(weights)-1].Degree == 0:
		return Degrees{}, errors.New("no variable is in a constraint")
	case len(weights) == 1:
		return Regular(weights[0].Degree)
	}
	return Degrees{weights: weights}, nil
}

func parseWeight(entry string) (w Weight, err error) {
	degree, share, ok := strings.Cut(entry, ":")
	if !ok {
		return w, fmt.Errorf("%.20q has no share", entry)
	}
	if w.Degree, err = strconv.Atoi(strings.TrimSpace(degree)); err != nil || w.Degree < 0 || w.Degree > MaxDegree {
		return w, fmt.Errorf("%.20q is not a degree from 0 to %d", degree, MaxDegree)
	}
	const leastShare = 1e-30 // far below one variable of the largest instance
	w.Share, err = strconv.ParseFloat(strings.TrimSpace(share), 64)
	if err != nil || !(w.Share == 0 || w.Share >= leastShare && w.Share <= 1) {
		return w, fmt.Errorf("%.20q is not a share from 0 to 1", share)
	}
	return w, nil
}

// String is the text that [ParseDegrees] reads: "3", "poisson:3.2" or "3:0.5,4:0.5".
func (d Degrees) String() string {
	if mean, ok := d.Poisson(); ok {
		return fmt.Sprint(poissonPrefix, mean)
	}
	if l, ok := d.Regular(); ok {
		return strconv.Itoa(l)
	}
	entries := make([]string, len(d.weights))
	for i, w := range d.weights {
		entries[i] = fmt.Sprintf("%d:%v", w.Degree, w.Share)
	}
	return strings.Join(entries, ",")
}

// Describe words the distribution for a summary: "degree 3", "Poisson degrees of mean 3.2" or "degrees 3 to 4 of
// mean 3.5".
func (d Degrees) Describe() string {
	if mean, ok := d.Poisson(); ok {
		return fmt.Sprint("Poisson degrees of mean ", mean)
	}
	if len(d.weights) < 2 {
		return "degree " + d.String()
	}
	return fmt.Sprintf("degrees %d to %d of mean %.5g", d.weights[0].Degree, d.weights[len(d.weights)-1].Degree, d.Mean())
}

// MarshalText writes [Degrees.String], from which UnmarshalText makes the same weights, bit for bit.
func (d Degrees) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what [ParseDegrees] reads.
func (d *Degrees) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDegrees(string(text))
	return err
}
