package upstream

import (
	"flag"
	"os"
	"testing"
)

// TestMain seeds the property tests. -rapid.seed=0 on the command line picks a seed at random.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
