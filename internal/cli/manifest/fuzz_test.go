package manifest_test

import (
	"encoding/json"
	"testing"
)

// Places where YAML parsers differ.
var quirks = []string{
	"a: [yes, No, on, OFF, y, n, 'yes', true, ~, null, '']\n",
	"a: [010, 0o10, 0x1f, 1_000, 1e3, 3000.0, 1.30, 012345678901, -0, +1, 1:30, 0b11]\n",
	"a: [2025-01-01, 2025-01-01T00:00:00Z, !!str 1, !!binary aGk=]\n",
	"1: a\ntrue: b\n1.5: c\non: d\n",
	"a: &x {b: 1, c: 2}\nd: {b: 0, <<: *x, c: 3}\ne: {<<: [{b: 9}, *x]}\n",
	"a: {b: 1}\na: {c: 2}\n",
	"a: |\n  x\n   y\nb: >-\n  x\n  y\nc: \"\\u00e9\\t\"\n",
}

func FuzzLoad(f *testing.F) {
	for _, body := range quirks {
		f.Add(header + body)
	}
	f.Add(`{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"T","a":1e3,"a":null}]}`)
	f.Add(thing("a") + "--- x\n" + "a: [\n---\n{{ x }}\n")
	f.Fuzz(func(t *testing.T, text string) {
		out := load(text)
		for _, d := range out.Values {
			if !json.Valid(d.JSON()) {
				t.Errorf("not JSON: %s", d.JSON())
			}
			for _, path := range d.Duplicates() {
				if d.Locate(path.String()).Line < 1 {
					t.Errorf("%s has no line", path)
				}
			}
		}
		for _, err := range out.Errors {
			if err.Line < 1 || err.Message == "" {
				t.Errorf("no line or no cause: %v", err)
			}
		}
	})
}
