package experiment

import (
	"slices"
	"testing"
)

func TestParseAxis(t *testing.T) {
	for text, want := range map[string][]float64{
		"3.2:3.7:0.05":    {3.2, 3.25, 3.3, 3.35, 3.4, 3.45, 3.5, 3.55, 3.6, 3.65, 3.7},
		".1:.35:.1":       {0.1, 0.2, 0.3},
		"010 , 3 : 5,1E3": {10, 3, 4, 5, 1000},
		"100:800:X2":      {100, 200, 400, 800},
	} {
		if got, err := ParseAxis(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "1,", "a", "-1", "NaN", "1/2", "0x10", "5:1", "1:5:0", "1:5:x1", "0:5:x2", "1:2:3:4", "1:2:1e-9", "1e999999999",
	} {
		if got, err := ParseAxis(text); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
	for _, text := range []string{"1.5", "1e30"} {
		if got, err := ParseWholeAxis(text); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func FuzzParseAxis(f *testing.F) {
	f.Add("3,3.2:3.7:0.05,1:1e3:x2")
	f.Fuzz(func(t *testing.T, text string) {
		if values, err := ParseAxis(text); err == nil && (len(values) == 0 || len(values) > MaxPoints) {
			t.Fatalf("%d values", len(values))
		}
	})
}
