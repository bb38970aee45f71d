package ensemble

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
)

const keyFixture = "testdata/format1.key"

func TestKeyFixtureStillGivesItsInstance(t *testing.T) {
	key, err := ReadKey(keyFixture)
	check(t, err)
	_, again := generate(t, key.Spec, key.Seed, 1)
	if again.Unique = Certified; !reflect.DeepEqual(key, again) {
		t.Errorf("read %v, drew %v", key, again)
	}
}

func TestKeyIsWrittenAsPlainJSON(t *testing.T) {
	for _, s := range []Spec{spec("2-in-4", 300_000, "3"), spec("1-in-3", 10, "3:0.33,4:0.33,5:0.33").unplanted()} {
		_, key := generate(t, s, "a \"seed\"\n}\\ é", 1)
		var text bytes.Buffer
		check(t, key.Write(&text))
		want, err := json.MarshalIndent(key, "", "  ")
		check(t, err)
		if text.String() != string(want)+"\n" {
			t.Errorf("%s: wrote %.300s", s.name(), &text)
		}
		if read, err := decodeKey(&text); !reflect.DeepEqual(read, key) {
			t.Errorf("%s: the key changed: %v", s.name(), err)
		}
	}
}

func TestDamagedKeys(t *testing.T) {
	fixture, err := os.ReadFile(keyFixture)
	check(t, err)
	good := string(fixture)
	for text, want := range map[string]string{
		"":          "empty",
		"{}":        "lacks",
		good[:99]:   "unexpected EOF",
		good + good: "more text",
		strings.Replace(good, `"format": 1`, `"format": 2`, 1):      "format is 2",
		strings.Replace(good, `"solution": "`, `"solution": "0`, 1): "41 values for 40",
		strings.Replace(good, `"solution": "`, `"solution": "x`, 1): "not 0 or 1",
		strings.Replace(good, "certified", "yes", 1):                `"yes"`,
	} {
		if _, err := decodeKey(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzKey(f *testing.F) {
	fixture, err := os.ReadFile(keyFixture)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(fixture)
	f.Fuzz(func(t *testing.T, text []byte) {
		key, err := decodeKey(bytes.NewReader(text))
		if err != nil {
			return
		}
		var written bytes.Buffer
		check(t, key.Write(&written))
		if again, err := decodeKey(&written); err != nil || again.Solution.String() != key.Solution.String() {
			t.Errorf("the key did not survive being written: %v", err)
		}
	})
}
